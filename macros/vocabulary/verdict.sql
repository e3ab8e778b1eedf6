{#- A verdict is one `case` that gives 'status' or 'status/reason'. These take it apart. -#}
{% macro status_of(verdict) -%}
    split_part({{ verdict }}, '/', 1)
{%- endmacro %}


{% macro reason_of(verdict) -%}
    nullif(split_part({{ verdict }}, '/', 2), '')
{%- endmacro %}


{#- The words for a verdict, from the one vocabulary. -#}
{% macro label_of(topic, verdict) -%}
    case {{ verdict }}
        {%- for entry in lanewatch.verdict_words()[topic] %}
        when '{{ entry[0] }}' then {{ lanewatch.literal(entry[1]) }}
        {%- endfor %}
        else {{ lanewatch.literal("can't tell") }}
    end
{%- endmacro %}
