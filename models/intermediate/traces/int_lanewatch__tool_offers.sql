-- One row per stack and traced tool: is the tool offered there, and would a call of it be seen?

{{ config(enabled=lanewatch.has_input('traces')) }}

{% set in_window = 'turns.started_at > ' ~ lanewatch.window_start('liveness') %}
{% set long_ago = "timestamp '1970-01-01 00:00:00'" %}

with turns as (
    select
        turn_id,
        stack,
        coalesce(slices, '') as cell,
        started_at,
        has_model_call,
        shows_offers,
        shows_asks,
        row_number() over (partition by stack, shows_offers order by started_at, turn_id) as place
    from {{ ref('stg_lanewatch__trace_turns') }}
    where started_at <= {{ lanewatch.as_of() }}
),

calls as (
    select
        stack,
        lane,
        max(called_at) as last_called_at
    from {{ ref('stg_lanewatch__trace_calls') }}
    where is_tool and called_at <= {{ lanewatch.as_of() }}
    group by stack, lane
),

stacks as (
    select
        turns.stack,
        {{ lanewatch.total('turns.shows_offers') }} as offering_turns,
        {{ lanewatch.total(in_window ~ ' and turns.shows_offers') }} as recent_offering_turns,
        {{ lanewatch.total(in_window ~ ' and turns.has_model_call and not turns.shows_offers') }}
            as turns_offers_unknown,
        bool_or(turns.shows_asks) as shows_asks
    from turns
    group by turns.stack
),

offers as (
    select
        turns.stack,
        offered.lane,
        {{ lanewatch.total('offered.is_offered') }} as offer_count,
        {{ lanewatch.total(in_window ~ ' and offered.is_offered') }} as turns_offered,
        min(case when offered.is_offered then turns.place end) as first_place,
        max(case when offered.is_offered then turns.place end) as last_place,
        max(case when offered.is_offered then turns.started_at end) as last_offered_at,
        max(case when offered.lacks_span then turns.started_at end) as last_asked_at,
        max(case when offered.is_unavailable then turns.started_at end) as last_unavailable_at
    from {{ ref('stg_lanewatch__trace_offers') }} as offered
    inner join turns on offered.turn_id = turns.turn_id
    group by turns.stack, offered.lane
),

cells as (
    select distinct
        turns.stack,
        turns.cell,
        offered.lane
    from {{ ref('stg_lanewatch__trace_offers') }} as offered
    inner join turns on offered.turn_id = turns.turn_id
    where offered.is_offered
),

-- A turn lacks an offer only in a slice that has had it, and only if it would have shown one.
lacking as (
    select
        offers.stack,
        offers.lane,
        count(*) as turn_count
    from offers
    inner join cells on offers.stack = cells.stack and offers.lane = cells.lane
    inner join turns
        on cells.stack = turns.stack and cells.cell = turns.cell and offers.last_place < turns.place
    left join {{ ref('stg_lanewatch__blind_spots') }} as spots
        on
            turns.turn_id = spots.turn_id and spots.lane_kind <> '*'
            and {{ lanewatch.is_of_kind('offers.lane', 'spots.lane_kind') }}
    where turns.shows_offers and spots.turn_id is null
    group by offers.stack, offers.lane
),

tools as (
    select lane from offers
    union
    select lane from calls
)

select
    stacks.stack,
    tools.lane,
    case
        when offers.last_unavailable_at > coalesce(offers.last_offered_at, {{ long_ago }})
            then 'unavailable'
        -- At the rate at which it used to be offered, three more offers were due by now.
        when
            coalesce(lacking.turn_count, 0) * (offers.offer_count - 1)
            >= 3 * greatest(offers.last_place - offers.first_place, 1) then 'withdrawn'
        when offers.last_asked_at > coalesce(calls.last_called_at, {{ long_ago }})
            then 'uninstrumented'
        -- With neither the model's replies nor a span of any tool, no call could have been seen.
        when
            offers.offer_count > 0 and not stacks.shows_asks
            and stacks.stack not in (select called.stack from calls as called) then 'uninstrumented'
        when offers.offer_count > 0 then 'offered'
        when stacks.offering_turns > 0 and calls.lane is null then 'not_offered'
    end as offer_status,
    case when stacks.recent_offering_turns > 0 then coalesce(offers.turns_offered, 0) end
        as turns_offered,
    stacks.turns_offers_unknown,
    offers.last_offered_at,
    offers.last_asked_at
from stacks
cross join tools
left join offers on stacks.stack = offers.stack and tools.lane = offers.lane
left join lacking on stacks.stack = lacking.stack and tools.lane = lacking.lane
left join calls on stacks.stack = calls.stack and tools.lane = calls.lane
