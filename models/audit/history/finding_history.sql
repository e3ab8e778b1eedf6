-- One row per time that a finding opened, and when it cleared.

with entries as (
    select
        *,
        lead(build_number) over (partition by topic, subject order by build_number)
            as next_build_number,
        lead(as_of) over (partition by topic, subject order by build_number) as next_as_of
    from {{ ref('audit_lanewatch__full_journal') }}
    where entry in ('opened', 'cleared')
)

select
    topic as rule,
    subject,
    state as severity,
    detail as message,
    as_of as opened_at,
    next_as_of as cleared_at,
    next_build_number is null as is_open,
    build_number as opened_in_build,
    next_build_number as cleared_in_build
from entries
where entry = 'opened'
