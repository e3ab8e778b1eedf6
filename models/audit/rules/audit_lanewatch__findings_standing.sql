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
                then {{ lanewatch.words(' They lost {truncations.lost_chars|character|characters}.') }}
            else ''
        end as loss
    from truncations
    left join {{ ref('audit_lanewatch__fault_onsets') }} as onsets
        on
            onsets.rule = 'lane_truncated' and truncations.lane = onsets.lane
            and truncations.stack = coalesce(onsets.stack, 'unknown')
    where truncations.truncated_rows > 0
),

lane_shares as (
    select
        install_id,
        stack,
        lane,
        cast(sum(turns) as bigint) as turns,
        cast(sum(seen_turns) as bigint) as seen_turns,
        max(last_seen_at) as last_seen_at
    from {{ ref('audit_lanewatch__lane_days') }}
    where last_at > {{ lanewatch.window_start('liveness') }} and stack <> 'unknown'
    group by install_id, stack, lane
    having sum(turns) >= 50
),

stack_sizes as (
    select
        install_id,
        stack,
        max(turns) as turns
    from lane_shares
    group by install_id, stack
),

differences as (
    select
        other.stack,
        common.lane,
        other.turns,
        common.stack as common_stack,
        common.turns as common_turns,
        common.seen_turns,
        common.last_seen_at,
        row_number() over (
            partition by other.stack, common.lane
            order by common.seen_turns desc, common.install_id asc, common.stack asc
        ) as place
    from lane_shares as common
    inner join stack_sizes as other on common.install_id = other.install_id
    left join {{ ref('int_lanewatch__stack_lane_terms') }} as terms
        on other.stack = terms.stack and common.lane = terms.lane
    where
        common.seen_turns * 2 >= common.turns and not coalesce(terms.is_off, false)
        and not exists (
            select 1 from {{ ref('int_lanewatch__event_days') }} as logged
            where logged.stack = other.stack and logged.lane = common.lane
        )
        and not exists (
            select 1 from {{ ref('audit_lanewatch__lane_days') }} as seen
            where seen.stack = other.stack and seen.lane = common.lane
        )
),

sources as (
    select
        install_id,
        source,
        {{ lanewatch.from_source('source') }} as from_source,
        count(*) as saves,
        {{ lanewatch.total('is_read') }} as read_saves,
        min(saved_at) as first_at,
        max(saved_at) as last_at,
        min(coalesce(saves_without_memory, 0)) = 1 as is_barren
    from {{ ref('audit_lanewatch__save_results') }}
    group by install_id, source
),

-- Beside sources that yield, one that gives little is likely, and one that is never read is a choice.
barren_sources as (
    select
        sources.*,
        cast(sources.first_at as date) as first_on
    from sources
    where
        sources.is_barren and sources.last_at > {{ lanewatch.window_start('alert') }}
        and not exists (
            select 1 from {{ ref('int_lanewatch__save_evidence') }} as kept
            where
                kept.install_id = sources.install_id and kept.source = sources.source
                and kept.live_count + kept.retired_count > 0
        )
        and (
            sources.read_saves >= 50
            or sources.saves >= 20 and not exists (
                select 1 from {{ ref('int_lanewatch__memory_links') }} as memories
                where memories.install_id = sources.install_id
            )
        )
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
from differences
where place = 1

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
