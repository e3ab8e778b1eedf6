-- One row per tool that was used or asked for, and turn that would show it on offer: is it gone?

{{ config(enabled=lanewatch.has_input('traces')) }}

{# A tool is in regular use once it was called on so many turns, on so many days. #}
{% set regular_turns, regular_days = 8, 3 %}
{# A tool may be offered only when it is needed. Chance makes no gap this many usual pauses long. #}
{% set gone_pauses = 8 %}
{% set in_order = 'partition by stack, lane order by started_at, turn_id' %}

with turns as (
    select
        *,
        coalesce(store, '') || coalesce(slices, '') as cell
    from {{ ref('stg_lanewatch__trace_turns') }}
    where started_at <= {{ lanewatch.as_of() }}
),

offers as (
    select * from {{ ref('stg_lanewatch__trace_offers') }}
),

uses as (
    select
        turn_id,
        lane,
        min(called_at) as called_at
    from {{ ref('stg_lanewatch__trace_calls') }}
    where is_tool and not coalesce(is_failed, false) and called_at <= {{ lanewatch.as_of() }}
    group by turn_id, lane
),

habits as (
    select
        lane,
        count(*) >= {{ regular_turns }}
        and count(distinct cast(called_at as date)) >= {{ regular_days }} as is_regular,
        min(called_at) as first_used_at,
        max(called_at) as last_used_at
    from uses
    group by lane
),

-- A tool is expected only in the stacks and slices that have had it, or that it is set up for.
listings as (
    select
        offers.lane,
        turns.stack,
        turns.cell,
        bool_or(offers.is_for_all_stacks) as is_for_all_stacks
    from offers
    inner join turns on offers.turn_id = turns.turn_id
    where
        offers.is_asked_in_vain
        or (
            (offers.is_offered or offers.is_unavailable)
            and offers.lane in (select habits.lane from habits)
        )
    group by offers.lane, turns.stack, turns.cell
),

stacks as (
    select distinct
        stack,
        cell
    from turns
),

expected as (
    select
        listings.lane,
        stacks.stack,
        stacks.cell,
        bool_or(listings.is_for_all_stacks) as is_for_all_stacks
    from listings
    inner join stacks on listings.cell = stacks.cell
    where listings.stack = stacks.stack or listings.is_for_all_stacks
    group by listings.lane, stacks.stack, stacks.cell
),

chances as (
    select
        {% for name in ['turn_id', 'stack', 'slices', 'version', 'model', 'started_at'] %}
            turns.{{ name }},
        {% endfor %}
        expected.lane,
        expected.is_for_all_stacks,
        uses.lane is not null as is_used,
        coalesce(offers.is_offered, false) or uses.lane is not null as is_offered,
        coalesce(offers.is_unavailable, false) as is_unavailable,
        coalesce(offers.is_asked_in_vain, false) as is_asked_in_vain
    from turns
    inner join expected on turns.stack = expected.stack and turns.cell = expected.cell
    left join offers on turns.turn_id = offers.turn_id and expected.lane = offers.lane
    left join uses on turns.turn_id = uses.turn_id and expected.lane = uses.lane
    left join {{ ref('stg_lanewatch__blind_spots') }} as blind
        on
            turns.turn_id = blind.turn_id and offers.lane is null and blind.lane_kind <> '*'
            and {{ lanewatch.is_of_kind('expected.lane', 'blind.lane_kind') }}
    where (turns.shows_offers or offers.lane is not null) and blind.turn_id is null
),

-- An offer and the gap after it share `offers_so_far`. So do a use and the pause after it.
numbered as (
    select
        *,
        sum(case when is_offered then 1 else 0 end) over so_far as offers_so_far,
        sum(case when is_used then 1 else 0 end) over so_far as uses_so_far,
        min(case when is_used then started_at end) over so_far as first_used_here
    from chances
    window so_far as ({{ in_order }} rows unbounded preceding)
),

pauses as (
    select
        *,
        count(*) over (partition by stack, lane, offers_so_far) - 1 as gap_turns,
        count(*) over (partition by stack, lane, uses_so_far) as pause_turns,
        max(case when is_used then started_at end) over (partition by stack, lane, uses_so_far)
            as last_used_here,
        count(*) over (partition by stack, lane, uses_so_far order by offers_so_far)
            as turns_to_next_offer
    from numbered
),

-- The usual pause is the mean one of the earlier turns, so it is long where uses come in clumps.
paced as (
    select
        *,
        (
            (sum(case when uses_so_far > 0 then pause_turns else 0 end) over by_use)
            - power(pause_turns, 2)
        )
        / nullif((sum(case when uses_so_far > 0 then 1 else 0 end) over by_use) - pause_turns, 0)
            as usual_pause
    from pauses
    window by_use as (partition by stack, lane order by uses_so_far)
)

{% set idle_seconds = (
    lanewatch.epoch_seconds('paced.started_at') ~ ' - '
    ~ lanewatch.epoch_seconds('habits.last_used_at')
) %}
select
    {% for name in [
        'turn_id', 'stack', 'lane', 'slices', 'version', 'model', 'started_at', 'is_offered',
        'is_asked_in_vain',
    ] %}
        paced.{{ name }},
    {% endfor %}
    case
        when paced.is_offered then false
        when not coalesce(habits.is_regular and paced.started_at > habits.first_used_at, false)
            then null
        when
            paced.uses_so_far >= {{ regular_turns }}
            and cast(paced.last_used_here as date)
            >= cast(paced.first_used_here as date) + {{ regular_days - 1 }}
            and paced.gap_turns >= {{ gone_pauses }} * paced.usual_pause
            -- One that had fallen out of use before it left was only tidied away.
            and paced.turns_to_next_offer - paced.gap_turns < {{ gone_pauses }} * paced.usual_pause
            then true
        when {{ idle_seconds }} > {{ lanewatch.setting('baseline_days') * 86400 }} then null
        when paced.is_unavailable or (paced.is_for_all_stacks and paced.offers_so_far = 0) then true
    end as is_gone
from paced
left join habits on paced.lane = habits.lane
