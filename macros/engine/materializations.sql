{#-
    Private models on DuckDB, in one statement each. dbt's own `table` and `view` build a copy,
    rename twice and drop, which costs more than most of these queries. DuckDB replaces atomically.
-#}
{% macro replace_relation(kind) %}
    {% set relation = this.incorporate(type=kind) %}
    {% set existing = load_cached_relation(this) %}
    {% if existing and existing.type != kind %}
        {% do adapter.drop_relation(existing) %}
    {% endif %}
    {% call statement('main', auto_begin=false) %}
        create or replace {{ kind }} {{ relation }} as (
            {{ compiled_code }}
        )
    {% endcall %}
    {{ return({'relations': [relation]}) }}
{% endmacro %}


{% materialization lanewatch_table, adapter='duckdb' %}
    {{ return(lanewatch.replace_relation('table')) }}
{% endmaterialization %}


{% materialization lanewatch_view, adapter='duckdb' %}
    {{ return(lanewatch.replace_relation('view')) }}
{% endmaterialization %}
