{#- The query with no row that stands in for a model, or none if that is built. -#}
{% macro empty_stand_in(name) %}
    {% for subjects, models in lanewatch.stand_ins().items() if name in models and not lanewatch.has_input(subjects) %}
        {{ return(lanewatch.no_rows(modules.re.findall('(\\w+):?(\\w*)', models[name]))) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#- The reader may add an alias or none, and PostgreSQL 15 wants one for a subquery. -#}
{% macro no_rows(columns) -%}
    {%- if not lanewatch.is_standalone() and target.type == 'postgres' -%}
        rows from (json_to_recordset('[]') as (
            {%- for name, data_type in columns -%}
                "{{ name }}" {{ data_type | replace('double', 'float8') or 'text' }}{{ ', ' if not loop.last }}
            {%- endfor -%}
        ))
    {%- else -%}
        (select {% for name, data_type in columns -%}
            cast(null as {{ data_type or 'string' }}) as {{ name }}{{ ', ' if not loop.last }}
        {%- endfor %} limit 0)
    {%- endif %}
{%- endmacro %}
