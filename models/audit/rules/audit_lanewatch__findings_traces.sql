-- The findings about traces: results that reach no prompt, and files that give nothing to audit.

with calls as (
    select
        *,
        called_at > {{ lanewatch.window_start('alert') }} as is_recent
    from {{ ref('lanewatch', 'lane_calls') }}
    where delivery in ('reached', 'partly', 'dropped') or reason = 'unclear_match'
),

lanes as (
    select
        stack,
        lane,
        {{ lanewatch.total('is_recent') }} as recent_calls,
        {{ lanewatch.total("is_recent and delivery = 'dropped'") }} as recent_dropped,
        {{ lanewatch.total("is_recent and reason = 'blanked'") }} as recent_blanked,
        {{ lanewatch.total("delivery = 'dropped'") }} as dropped,
        max(case when delivery = 'dropped' then called_at end) as last_dropped_at,
        max(case when delivery <> 'dropped' then called_at end) as last_delivered_at
    from calls
    group by stack, lane
),

-- A lane that is seldom called shows its fault over the whole window, so long as it goes on.
failing as (
    select * from lanes
    where dropped >= 3 and recent_dropped > 0 and recent_dropped * 5 >= recent_calls
),

-- A version or model coincides if it has every dropped call of the lane, and no other.
suspects as (
    {% for column in ['version', 'model'] %}
        select
            calls.stack,
            calls.lane,
            '{{ column }} ' || calls.{{ column }} as suspect
        from calls
        inner join failing on calls.stack = failing.stack and calls.lane = failing.lane
        where calls.{{ column }} is not null and failing.last_delivered_at is not null
        group by calls.stack, calls.lane, calls.{{ column }}, failing.dropped
        having bool_and(calls.delivery = 'dropped') and count(*) = failing.dropped
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

undelivered as (
    select
        failing.stack,
        failing.lane,
        failing.recent_calls,
        failing.recent_dropped,
        failing.last_dropped_at,
        min(calls.called_at) as since_at,
        max(suspects.suspect) as suspect,
        max(case when calls.called_at = failing.last_dropped_at then calls.turn_id end) as example,
        case
            when failing.recent_blanked * 2 > failing.recent_dropped
                then 'its result is blanked under its id'
            else 'reaches no prompt'
        end as fate
    from failing
    inner join calls on failing.stack = calls.stack and failing.lane = calls.lane
    left join suspects on failing.stack = suspects.stack and failing.lane = suspects.lane
    where calls.delivery = 'dropped'
    group by
        failing.stack, failing.lane, failing.recent_calls, failing.recent_dropped,
        failing.recent_blanked, failing.last_dropped_at
),

files as (
    select * from {{ ref('stg_lanewatch__trace_files') }}
)

select {{ lanewatch.finding(
    'lane_not_delivered', '{stack}/{lane}',
    '{lane} is fetched in the stack {stack} and {fate}, on {recent_dropped} of'
    ~ ' {recent_calls|recent call|recent calls}, such as in the turn {example}.',
    evidence='recent_dropped', lane='lane', seen_at='last_dropped_at', since_at='since_at',
    coincides_with='suspect'
) }}
from undelivered

union all

select {{ lanewatch.finding(
    'no_evidence', 'all stores',
    'The traces have {span_count|span|spans} and no agent spans: none is a call of a model, a tool,'
    ~ ' a retriever or a memory.'
) }}
from (select cast(sum(span_count) as bigint) as span_count from files) as totals
where span_count > 0 and not exists (select 1 from {{ ref('stg_lanewatch__trace_turns') }})

union all

select {{ lanewatch.finding(
    'unreadable_rows', 'traces', '{path} {problem}. Export traces as OTLP JSON.', path='path'
) }}
from files
where problem is not null

union all

select {{ lanewatch.finding(
    'unreadable_rows', 'traces', '{path} has {bad_records|record|records} that cannot be read as spans.',
    evidence='bad_records', path='path'
) }}
from files
where problem is null and bad_records > 0
