-- One row per turn and tool that was offered to the model, or was asked for and has no span.

with offers as (
    {{ lanewatch.trace_rows('trace_offers') }}
),

named as (
    select
        offers.turn_id,
        {{ lanewatch.traced_lane('offers.lane') }} as lane,
        coalesce(offers.is_offered, not offers.lacks_span, true) as is_offered,
        coalesce(offers.lacks_span, false) as lacks_span
    from offers
    where offers.turn_id is not null and offers.lane is not null
)

select
    turn_id,
    lane,
    bool_or(is_offered) as is_offered,
    bool_or(lacks_span) as lacks_span
from named
group by turn_id, lane
