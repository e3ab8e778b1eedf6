-- One row per fault, open or ended. Of the episodes that show one fault, the one that explains it
-- best speaks, and one that the mix of slices or a lossy log explains is no fault.

with episodes as (
    select * from {{ ref('audit_lanewatch__episodes') }}
),

-- Each slice of an episode against its own past. What it could lose is its good trials.
parts as (
    select
        episodes.fault_id,
        parts.name,
        parts.after_trials as trials,
        parts.before_trials >= 5 as is_known,
        parts.after_amount - parts.after_trials * case
            when parts.before_trials >= 5 then parts.before_amount / parts.before_trials
            else episodes.usual
        end as excess,
        parts.after_trials * case
            when episodes.is_share and parts.before_trials >= 5
                then 1 - parts.before_amount / parts.before_trials
            else 1
        end as at_stake,
        exists(
            select 1 from episodes as own
            where
                own.topic = episodes.topic and own.slice_name = parts.name
                and own.slice_value = parts.value and own.since_at <= episodes.until_at
                and own.until_at >= episodes.since_at
        ) as has_fault
    from episodes
    inner join {{ ref('audit_lanewatch__breakdowns') }} as parts
        on episodes.fault_id = parts.fault_id and episodes.slice_name <> parts.name
    where parts.is_slice and parts.after_trials > 0 and episodes.fault <> 'any'
),

slicings as (
    select
        fault_id,
        count(*) - count(nullif(is_known, false)) as new_slices,
        sum(case when is_known then trials else 0 end) as known_trials,
        sum(case when is_known then excess else 0 end) as known_excess,
        sum(case when has_fault then excess end)
        / nullif(sum(case when has_fault then at_stake end), 0) as step_where_hit,
        sum(case when not has_fault then excess end) as excess_elsewhere,
        sum(case when not has_fault then at_stake end) as stake_elsewhere
    from parts
    group by fault_id, name
),

explained as (
    select slicings.fault_id
    from slicings
    inner join episodes on slicings.fault_id = episodes.fault_id
    where
        case
            -- The fault lies in some slices, which speak for themselves. The rest are as they were.
            when
                episodes.slice_name = '' and slicings.stake_elsewhere >= 5
                and slicings.excess_elsewhere
                / nullif(slicings.stake_elsewhere * slicings.step_where_hit, 0) < 0.33 then true
            when episodes.compared_with <> 'past' then false
            -- The trials moved to a new slice. Where slices are always new, that explains nothing.
            when slicings.known_trials < 0.2 * episodes.after_trials then slicings.new_slices < 5
            -- Within its slices the measure moved less than half as far, so their mix moved it.
            else
                slicings.known_excess / slicings.known_trials
                / nullif(episodes.after_amount / episodes.after_trials - episodes.usual, 0) < 0.5
        end

    union

    -- A lane that seems to stop or to shrink while its log loses rows has not been shown to.
    select episodes.fault_id
    from episodes
    inner join {{ ref('audit_lanewatch__lossy_logs') }} as lossy
        on episodes.install_id = lossy.install_id and episodes.stack = lossy.stack
    where
        episodes.measure in ('turns_without_lane', 'chars_per_turn') and not episodes.is_total
        and episodes.since_at >= lossy.lossy_from and episodes.until_at <= lossy.lossy_until
),

standing as (
    select * from episodes
    where fault_id not in (select explained.fault_id from explained)
),

-- The lanes whose text has stood inside another's, which is the system prompt.
nestings as (
    select distinct
        calls.stack,
        calls.lane,
        turns.system_lane as outer_lane
    from {{ ref('stg_lanewatch__trace_calls') }} as calls
    inner join {{ ref('stg_lanewatch__trace_turns') }} as turns on calls.turn_id = turns.turn_id
    where calls.system_placed_chars > 0
),

outranked as (
    select own.fault_id
    from standing as own
    inner join standing as other
        on
            own.install_id = other.install_id and own.subject = other.subject
            and own.rule = other.rule and coalesce(own.kind, '') = coalesce(other.kind, '')
    where
        other.since_at <= own.until_at and other.until_at >= own.since_at
        and (other.cleared_at is null or own.cleared_at is not null)
        and case
            when other.measure = own.measure and other.slice_name = own.slice_name then false
            when own.is_total and not other.is_total then false
            when other.measure <> own.measure then other.measure_place < own.measure_place
            when '' in (other.slice_name, own.slice_name) then other.slice_name = ''
            when other.evidence <> own.evidence then other.evidence > own.evidence
            else other.fault_id < own.fault_id
        end

    union

    -- A lane's size moves with that of a lane inside it. Starts are dated to within a day.
    select own.fault_id
    from standing as own
    inner join nestings on own.stack = nestings.stack and own.lane = nestings.outer_lane
    inner join standing as other
        on
            own.install_id = other.install_id and nestings.stack = other.stack
            and nestings.lane = other.lane and own.lane <> other.lane
    where
        own.rule = 'lane_size_shifted' and other.rule <> 'lane_may_have_stopped'
        and other.since_at between {{ lanewatch.add_minutes('own.since_at', -1440) }}
        and {{ lanewatch.add_minutes('own.since_at', 1440) }}
        and (other.cleared_at is null or own.cleared_at is not null)
)

select
    standing.fault_id,
    {% for name in [
        'rule', 'subject', 'install_id', 'series', 'measure', 'label', 'unit', 'stack', 'lane',
        'kind', 'compared_with', 'baseline_from', 'since_at', 'until_at', 'cleared_at',
        'last_seen_at', 'is_total',
    ] %}
        standing.{{ name }},
    {% endfor %}
    case when standing.lane is null then standing.subject end as source,
    nullif(standing.slice_name, '') as slice_name,
    nullif(standing.slice_value, '') as slice_value,
    case when standing.cleared_at is not null then standing.until_at end as ended_at,
    cast(standing.good_since as bigint) as good_since,
    {% for side in ['before', 'after'] %}
        {% set trials, amount = 'standing.' ~ side ~ '_trials', 'standing.' ~ side ~ '_amount' %}
        cast({{ trials }} as bigint) as count_{{ side }},
        case when standing.is_share then cast({{ amount }} as bigint) end as bad_{{ side }},
        {{ lanewatch.measure_value(amount ~ ' / ' ~ trials) }} as value_{{ side }},
    {% endfor %}
    coincidences.coincides_with
from standing
left join {{ ref('audit_lanewatch__coincidences') }} as coincidences
    on standing.fault_id = coincidences.fault_id
where standing.fault_id not in (select outranked.fault_id from outranked)
