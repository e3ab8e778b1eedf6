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

trespasses as (
    select
        terms.stack,
        terms.lane,
        cast(sum(recent_days.row_count) as bigint) as log_rows,
        max(recent_days.last_at) as last_at
    from terms
    inner join recent_days on terms.stack = recent_days.stack and terms.lane = recent_days.lane
    where terms.is_off
    group by terms.stack, terms.lane
),

-- While a log loses rows, no lane is blamed for being absent from it.
lacking_turns as (
    select
        lacking.stack,
        lacking.lane,
        count(*) as turns,
        min(lacking.turn_at) as first_at,
        min({{ lanewatch.to_text('lacking.turn_id') }}) as example
    from {{ ref('lanewatch', 'turn_lanes') }} as lacking
    left join {{ ref('audit_lanewatch__lossy_logs') }} as lossy
        on
            coalesce(lacking.install_id, '') = lossy.install_id and lacking.stack = lossy.stack
            and lacking.turn_at between lossy.lossy_from and lossy.lossy_until
    where
        lacking.status = 'missing' and lacking.turn_at > {{ lanewatch.window_start('alert') }}
        and lossy.stack is null
    group by lacking.stack, lacking.lane
),

-- An onset is known to the day. The first turn that lacks the lane is exact, where it is recent.
dated_lacks as (
    select
        lacking_turns.*,
        onsets.coincides_with,
        coalesce(onsets.onset, '') as onset,
        case
            when cast(onsets.since_at as date) < cast(lacking_turns.first_at as date)
                then onsets.since_at
            else lacking_turns.first_at
        end as since_at
    from lacking_turns
    left join {{ ref('audit_lanewatch__fault_onsets') }} as onsets
        on
            onsets.rule = 'required_lane_missing' and lacking_turns.stack = onsets.stack
            and lacking_turns.lane = onsets.lane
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
    having not bool_or(coverage.status = 'present' or terms.is_allowed or terms.is_required)
)

select {{ lanewatch.finding(
    'lane_off_but_seen', '{stack}/{lane}',
    'The stack {stack} turns {lane} off, yet logged it in {log_rows|recent row|recent rows}.',
    evidence='log_rows', lane='lane', seen_at='last_at'
) }}
from trespasses

union all

select {{ lanewatch.finding(
    'required_lane_missing', '{stack}/{lane}',
    '{lane} is required in {stack}, and is absent from {turns|recent turn|recent turns}, such as {example}.{onset}',
    evidence='turns', since_at='since_at', coincides_with='coincides_with'
) }}
from dated_lacks

union all

select {{ lanewatch.finding(
    'required_lane_missing', '{stack}/{lane}',
    '{lane} is required in {stack}, and is in none of its {event_count|recent event|recent events}.',
    evidence='event_count'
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
    'lane_in_no_stack', '{lane}', 'No stack lists {lane} as on, requires it, or has logged it lately.'
) }}
from unclaimed
