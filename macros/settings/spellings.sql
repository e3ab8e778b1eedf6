{#- How people and programs write true, false and no value. The SQL and the commands share them. -#}
{% macro spellings() %}
    {{ return({
        'true': ['true', 't', 'yes', 'y', 'on', 'x', '1', '1.0'],
        'false': ['false', 'f', 'no', 'n', 'off', '0', '0.0'],
        'null': ['NULL', 'null', '\\N', 'None', 'NaN', 'nan', 'NaT', 'nil', '<nil>', 'undefined'],
    }) }}
{% endmacro %}
