-- One row per thing that a rule can need of the past:
-- whether this build has it, and what to say if not.

select
    'lane_baseline' as need,
    'No lane has a baseline of 50 whole turns in one stack.' as without_it,
    exists (
        select 1 from {{ ref('audit_lanewatch__lane_silences') }}
        where is_quiet is not null
    ) as is_met

union all

select
    'capture_baseline' as need,
    'No source has dated saves on 5 days that had turns or saves from elsewhere.' as without_it,
    exists (
        select 1 from {{ ref('audit_lanewatch__source_alarms') }}
        where is_quiet is not null
    ) as is_met

union all

select
    'yield_baseline' as need,
    'No source has a week of saves, 50 or more and up to its latest, whose outcome is known.'
        as without_it,
    exists (
        select 1 from {{ ref('audit_lanewatch__source_alarms') }}
        where has_dropped is not null
    ) as is_met
