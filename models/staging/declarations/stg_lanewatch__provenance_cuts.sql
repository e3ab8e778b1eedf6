-- One row per key and install with a declared cut. An empty install_id stands for every install.

with declared as (
    {{ lanewatch.seed_rows('provenance_cuts') }}
),

parsed as (
    select
        lower(key) as key,
        coalesce(install_id, '') as install_id,
        {{ lanewatch.parse_time('cut_at') }} as cut_at
    from declared
    where key is not null and cut_at is not null
)

select
    key,
    install_id,
    max(cut_at) as cut_at,
    count(cut_at) < count(*) as is_unreadable
from parsed
group by key, install_id
