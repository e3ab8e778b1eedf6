-- The journal as it will be once this build has completed.

with entries as (
    select * from {{ ref('audit_lanewatch__journal_entries') }}
)

select * from {{ ref('lanewatch_journal') }}
where build_id not in (select entries.build_id from entries)

union all

select * from entries
