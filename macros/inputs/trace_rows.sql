{#- A query for a raw table of traces. Only the loader reads traces, so in a warehouse it is empty. -#}
{% macro trace_rows(name, types) -%}
    {%- if lanewatch.is_standalone() -%}
    select {{ types | join(', ') }} from {{ lanewatch.loaded_table(name) }}
    {%- else -%}
    {%- do lanewatch.trace_settings() -%}
    {{ lanewatch.literal_rows(types, []) }}
    {%- endif %}
{%- endmacro %}
