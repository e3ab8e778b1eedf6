-- One row per site in the source that writes a lane or mentions its name.

select
    lane,
    path,
    line,
    language,
    kind
from {{ ref('stg_lanewatch__scan_sites') }}
