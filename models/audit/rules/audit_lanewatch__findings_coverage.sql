-- The findings about what each stack logged, against what it declares.

with coverage as (
    select * from {{ ref('lanewatch', 'stack_lane_coverage') }}
),

terms as (
    select * from {{ ref('int_lanewatch__stack_lane_terms') }}
),

recent_days as (
    select * from {{ ref('int_lanewatch__event_days') }}
    where in_alert and day is not null and not is_later
),

-- A stack that does not mark its turns has none to ask, and can still never have logged the lane.
never_logged as (
    select
        coverage.stack,
        coverage.lane,
        cast(sum(recent_days.row_count) as bigint) as event_count
    from coverage
    inner join recent_days on coverage.stack = recent_days.stack
    where
        coverage.status = 'missing' and recent_days.first_at <= {{ lanewatch.settled_at() }}
        and not exists (
            select 1 from {{ ref('int_lanewatch__turns') }} as turns
            where turns.stack = coverage.stack and turns.log_state = 'whole'
        )
    group by coverage.stack, coverage.lane
    having not bool_or(recent_days.event_type in ('start', 'end'))
),

stack_names as (
    select
        stack,
        'recent events' as origin
    from recent_days
    union
    select
        stack,
        'seeds/required_lanes.csv' as origin
    from {{ ref('stg_lanewatch__required_lanes') }}
    where is_whole
),

undeclared as (
    select
        stack,
        {{ lanewatch.sorted_names('origin') }} as origins
    from stack_names
    where stack not in (select stacks.stack from {{ ref('stg_lanewatch__stacks') }} as stacks)
    group by stack
),

unclaimed as (
    select coverage.lane
    from coverage
    inner join terms on coverage.stack = terms.stack and coverage.lane = terms.lane
    inner join {{ ref('stg_lanewatch__lanes') }} as lanes on coverage.lane = lanes.lane
    where lanes.emits <> 'none'
    group by coverage.lane
    having not bool_or(
        coverage.status in ('present', 'faulty') or terms.is_allowed or terms.is_required
    )
)

select {{ lanewatch.finding(
    'required_lane_missing', '{stack}/{lane}',
    '{lane} is required in {stack}, and is in none of its {event_count|recent event|recent events}.',
    evidence='event_count', lane='lane'
) }}
from never_logged

union all

select {{ lanewatch.finding(
    'undeclared_stack', '{stack}', 'The stack {stack} is not declared, yet is named by: {origins}.'
) }}
from undeclared
where stack is not null

union all

select {{ lanewatch.finding(
    'lane_in_no_stack', '{lane}', 'No stack lists {lane} as on, requires it, or has logged it lately.',
    lane='lane'
) }}
from unclaimed
