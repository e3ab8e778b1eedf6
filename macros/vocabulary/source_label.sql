{#-
    The words for a save's source. A plain name stands for itself; a raw scope is never shown.
    The labels of every preset apply, so that a store reads the same when it is mapped by hand.
-#}
{% macro source_label(source) -%}
    case
        {%- for name in lanewatch.preset_names() %}
        {%- for label, patterns in lanewatch.preset_named(name).get('labels', {}).items() %}
        when {{ lanewatch.is_one_of(source, patterns) }} then {{ lanewatch.literal(label) }}
        {%- endfor %}
        {%- endfor %}
        when {{ lanewatch.is_one_of(source, ['unknown']) }} then 'Unknown source'
        when {{ source }} like '%:%' then 'Another source'
        else {{ source }}
    end
{%- endmacro %}


{#- The sources that a preset has words for. A program is known to write these. -#}
{% macro labelled_sources() %}
    {% set sources = [] %}
    {% for name in lanewatch.preset_names() %}
        {% for patterns in lanewatch.preset_named(name).get('labels', {}).values() %}
            {% do sources.extend([patterns] if patterns is string else patterns) %}
        {% endfor %}
    {% endfor %}
    {{ return(sources) }}
{% endmacro %}
