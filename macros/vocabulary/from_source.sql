{#- For a message: " from chat", or nothing in a store that names no sources. -#}
{% macro from_source(source) -%}
    coalesce(' from ' || nullif({{ source }}, 'unknown'), '')
{%- endmacro %}
