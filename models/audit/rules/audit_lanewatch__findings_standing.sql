-- The findings that need no baseline, and so also catch what was broken from the start.

with truncations as (
    select
        coalesce(stack, 'unknown') as stack,
        lane,
        cast(sum(row_count) as bigint) as row_count,
        cast(sum(truncated_rows) as bigint) as truncated_rows,
        cast(sum(lost_chars) as bigint) as lost_chars,
        max(case when truncated_rows > 0 then last_at end) as last_at
    from {{ ref('int_lanewatch__event_days') }}
    where lane is not null and in_alert and day is not null and not is_later
    group by coalesce(stack, 'unknown'), lane
),

truncated as (
    select
        truncations.*,
        onsets.since_at,
        onsets.coincides_with,
        coalesce(onsets.onset, '') as onset,
        coalesce(' in ' || nullif(truncations.stack, 'unknown'), '') as in_stack,
        case
            when truncations.lost_chars > 0
                then {{ lanewatch.words(
                    ' They lost {truncations.lost_chars|character|characters}.'
                ) }}
            else ''
        end as loss
    from truncations
    left join {{ ref('audit_lanewatch__fault_onsets') }} as onsets
        on
            onsets.rule = 'lane_truncated' and truncations.lane = onsets.lane
            and truncations.stack = onsets.stack
    where truncations.truncated_rows > 0
),

-- Beside sources that yield, one that gives little is likely, and one that is never read is a
-- choice.
barren_sources as (
    select
        source,
        {{ lanewatch.from_source('source') }} as from_source,
        count(*) as saves,
        min(saved_at) as first_at,
        cast(min(saved_at) as date) as first_on
    from {{ ref('audit_lanewatch__save_results') }}
    where not source_has_memories
    group by install_id, source, install_has_memories
    having
        min(coalesce(saves_without_memory, 0)) = 1
        and max(saved_at) > {{ lanewatch.window_start('alert') }}
        and case
            when install_has_memories then {{ lanewatch.total('is_read') }} >= 50
            else count(*) >= 20
        end
),

quiet_inputs as (
    select
        *,
        cast(last_at as date) as last_on,
        row_number() over (order by input = 'events' desc, input desc) as place
    from {{ ref('audit_lanewatch__input_pauses') }}
    where is_quiet
)

select {{ lanewatch.finding(
    'lane_truncated', '{stack}/{lane}',
    '{lane}{in_stack} was cut in {truncated_rows} of {row_count|recent row|recent rows}.{loss}{onset}',
    evidence='truncated_rows', lane='lane', seen_at='last_at',
    since_at='since_at', coincides_with='coincides_with'
) }}
from truncated

union all

select {{ lanewatch.finding(
    'lane_differs_by_stack', '{stack}/{lane}',
    '{lane} is on {seen_turns} of {common_turns} turns in {common_stack}, and on none of {turns} in {stack}.',
    evidence='turns', lane='lane', seen_at='last_seen_at'
) }}
from {{ ref('audit_lanewatch__stack_differences') }}
where is_lacking and place = 1

union all

select {{ lanewatch.finding(
    'never_yielded', '{source}',
    'None of the {saves} saves{from_source} since {first_on} has led to a memory.',
    evidence='saves', since_at='first_at'
) }}
from barren_sources

union all

select {{ lanewatch.finding(
    'store_went_quiet', '{input}',
    'Nothing was written to {input} in the {quiet_days} days since {last_on}.'
    ~ ' The longest pause until then was {longest_pause|day|days}.',
    evidence='quiet_days', since_at='last_at'
) }}
from quiet_inputs
where place = 1
