-- One row per turn and tool that was offered, unavailable or declared, or was asked for.

{{ config(enabled=lanewatch.has_input('traces')) }}

{% set flags = [
    'lacks_span', 'is_unavailable', 'is_asked_in_vain', 'is_for_all_stacks', 'is_declared'
] %}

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
        {% for name in flags %}
            coalesce(offers.{{ name }}, false) as {{ name }},
        {% endfor %}
        offers.is_offered
    from offers
    where offers.turn_id is not null and offers.lane is not null
)

select
    turn_id,
    lane,
    cast(sum(definition_chars) as bigint) as definition_chars,
    cast(sum(definition_chars * prompts_offered) as bigint) as definition_chars_read,
    {% for name in flags %}
        bool_or({{ name }}) as {{ name }},
    {% endfor %}
    bool_or(coalesce(is_offered, not (lacks_span or is_unavailable or is_asked_in_vain)))
        as is_offered
from named
group by turn_id, lane
