-- One row per turn and tool that was offered to the model, or was asked for and has no span.

with offers as (
    {{ lanewatch.trace_rows('trace_offers') }}
),

-- A lane may group several tools, and a turn may have been measured twice.
named as (
    select distinct
        offers.turn_id,
        offers.lane as traced_name,
        offers.definition_chars,
        offers.prompts_offered,
        {{ lanewatch.traced_lane('offers.lane') }} as lane,
        coalesce(offers.is_offered, not offers.lacks_span, true) as is_offered,
        coalesce(offers.lacks_span, false) as lacks_span
    from offers
    where offers.turn_id is not null and offers.lane is not null
)

select
    turn_id,
    lane,
    cast(sum(definition_chars) as bigint) as definition_chars,
    cast(sum(definition_chars * prompts_offered) as bigint) as definition_chars_read,
    bool_or(is_offered) as is_offered,
    bool_or(lacks_span) as lacks_span
from named
group by turn_id, lane
