-- What the scan covered: one row per language and outcome, and one per file that gave it trouble.

select
    language,
    outcome,
    path,
    cast(sum(file_count) as bigint) as file_count
from {{ ref('stg_lanewatch__scan_files') }}
where file_count > 0 or path is not null
group by language, outcome, path
