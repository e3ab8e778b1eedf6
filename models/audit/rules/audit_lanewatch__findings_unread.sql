-- One row per stack and kind of call that its traces hold, or should, and that could not be read.

{{ config(enabled=lanewatch.has_input('traces')) }}

{# A kind that used to be read is lost once, at its old rate, this many more were due. #}
{% set overdue_turns = 10 %}

with aspects as (
    select
        *,
        max(case when gap is null then seen_at end) over (partition by stack, aspect) as shown_at
    from {{ ref('stg_lanewatch__trace_aspects') }}
    where
        aspect in ('spans', 'model_calls', 'tool_calls', 'retrievals', 'prompts', 'results')
        and (
            gap is null or gap = 'unknown_convention'
            -- Content that is off is a choice. Calls that have no span leave nothing to audit.
            or (gap in ('no_span', 'not_exported') and aspect not in ('prompts', 'results'))
        )
),

runs as (
    select
        stack,
        aspect,
        {{ lanewatch.total('gap is null') }} as shown_turns,
        {{ lanewatch.total('seen_at <= shown_at') }} as earlier_turns,
        {{ lanewatch.total('coalesce(seen_at > shown_at, true)') }} as unread_turns,
        min(case when coalesce(seen_at > shown_at, true) then seen_at end) as since_at,
        max(case when coalesce(seen_at > shown_at, true) then turn_id end) as turn_id
    from aspects
    group by stack, aspect
),

causes as (
    select
        *,
        row_number() over (
            partition by stack, aspect order by last_missed_at desc, version asc nulls last
        ) as place
    from {{ ref('lanewatch', 'trace_coverage') }}
    where spans_missed > 0
),

unread as (
    select
        runs.stack,
        runs.unread_turns,
        runs.turn_id,
        runs.since_at,
        case when runs.aspect = 'spans' then 'Some of its ' else 'Its ' end
        || replace(runs.aspect, '_', ' ') as things,
        case when runs.shown_turns > 0 then ' any more' else '' end as any_more,
        causes.label,
        coalesce(' ' || causes.remedy, '') as remedy
    from runs
    inner join causes on runs.stack = causes.stack and runs.aspect = causes.aspect
    where
        causes.place = 1
        and runs.unread_turns * runs.shown_turns >= {{ overdue_turns }} * runs.earlier_turns
)

select {{ lanewatch.finding(
    'traces_not_understood', '{stack}',
    '{things} cannot be read{any_more}: they are {label}, in {unread_turns|trace|traces} such as'
    ~ ' {turn_id}.{remedy}',
    evidence='unread_turns', since_at='since_at'
) }}
from unread
