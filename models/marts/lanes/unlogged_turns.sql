-- One row per turn whose end says that text reached the model with no lane to name it.

select
    turn_id,
    stack,
    first_at as turn_at,
    unlogged_chars,
    nullif(install_id, '') as install_id
from {{ ref('int_lanewatch__turns') }}
where is_unlogged
