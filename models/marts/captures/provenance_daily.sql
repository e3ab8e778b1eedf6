-- One row per key and day: how many of the rows that should carry the key do.

select
    key,
    cast(written_at as date) as day,
    {{ lanewatch.total('has_key', 'row_count') }} as with_key,
    {{ lanewatch.total('not has_key', 'row_count') }} as without_key,
    nullif(install_id, '') as install_id
from {{ ref('int_lanewatch__key_rows') }}
group by key, cast(written_at as date), install_id
