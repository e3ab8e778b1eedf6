{#-
    Models on DuckDB, in one statement each. dbt's own `table` and `view` build a copy, rename twice
    and drop, which costs more than most of these queries. DuckDB replaces atomically.
-#}
{% macro replace_relation(kind, query) %}
    {% set relation = this.incorporate(type=kind) %}
    {% set existing = load_cached_relation(this) %}
    {% if existing and existing.type != kind %}
        {% do adapter.drop_relation(existing) %}
    {% endif %}
    {% call statement('main', auto_begin=false) %}
        create or replace {{ kind }} {{ relation }} as (
            {{ query }}
        )
    {% endcall %}
    {{ return({'relations': [relation]}) }}
{% endmacro %}


{% materialization lanewatch_table, adapter='duckdb' %}
    {{ return(lanewatch.replace_relation('table', compiled_code)) }}
{% endmaterialization %}


{% materialization lanewatch_view, adapter='duckdb' %}
    {{ return(lanewatch.replace_relation('view', compiled_code)) }}
{% endmaterialization %}


{#-
    For a step that needs no table. dbt parses the SQL of each model that reads an ephemeral one,
    which for a long model takes more time than DuckDB needs to make a view.
-#}
{% macro view_or_ephemeral() %}
    {{ return('lanewatch_view' if target.type == 'duckdb' else 'ephemeral') }}
{% endmacro %}


{#- A mart also meets its contract, and takes the hooks and comments that a parent project gives it. -#}
{% materialization lanewatch_mart, adapter='duckdb' %}
    {% do lanewatch.run_all_hooks(pre_hooks) %}
    {% do get_assert_columns_equivalent(compiled_code) if not lanewatch.plainly_meets_contract(compiled_code) %}
    {% set made = lanewatch.replace_relation('table', get_select_subquery(compiled_code)) %}
    {% if config.get('persist_docs') %}
        {% do persist_docs(made.relations[0], model) %}
        {% do adapter.commit() %}
    {% endif %}
    {% do lanewatch.run_all_hooks(post_hooks) %}
    {{ return(made) }}
{% endmaterialization %}


{#- Whether a query has just the running model's columns and types. dbt's own check, which is slow, decides the rest. -#}
{% macro plainly_meets_contract(query) %}
    {% set wanted = [] %}
    {% for name, column in model.columns.items() %}
        {% do wanted.append((name, column.data_type | upper | replace('TEXT', 'VARCHAR'))) %}
    {% endfor %}
    {% set found = adapter.get_column_schema_from_query(query ~ '\n') %}
    {{ return(zip(found | map(attribute='name'), found | map(attribute='dtype')) | sort == wanted | sort) }}
{% endmacro %}


{#- dbt's `run_hooks` would open a transaction. -#}
{% macro run_all_hooks(hooks) %}
    {% for hook in hooks %}
        {% set sql = render(hook.sql) | trim %}
        {% do run_query(sql) if sql %}
    {% endfor %}
{% endmacro %}
