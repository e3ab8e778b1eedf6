{#- One incident gives one finding: of two rules about one subject, the more specific one speaks. -#}
{% macro precedence() %}
    {{ lanewatch.literal_rows({'rule': 'text', 'gives_way_to': 'text'}, [
        ['lane_went_quiet', 'required_lane_missing'],
        ['lane_may_have_stopped', 'required_lane_missing'],
        ['lane_may_have_stopped', 'lane_went_quiet'],
        ['lane_went_quiet', 'system_prompt_lost'],
        ['lane_may_have_stopped', 'system_prompt_lost'],
        ['lane_differs_by_stack', 'required_lane_missing'],
        ['lane_went_quiet', 'lane_vanished'],
        ['lane_may_have_stopped', 'lane_vanished'],
        ['lane_not_delivered', 'lane_garbled'],
        ['lane_size_shifted', 'lane_garbled'],
        ['lane_size_shifted', 'lane_failing'],
        ['lane_size_shifted', 'lane_truncated'],
        ['lane_size_shifted', 'lane_went_empty'],
        ['memories_stopped', 'yield_dropped'],
        ['memories_stopped', 'facts_not_stored'],
    ]) }}
{% endmacro %}


{#- The rules whose fault can be a total loss, as an SQL list. -#}
{% macro outage_rules() -%}
    ('lane_went_quiet', 'lane_not_delivered', 'lane_garbled', 'yield_dropped', 'memories_stopped')
{%- endmacro %}
