{#- Whether this run leaves out some of the rows, or some of the package's models. -#}
{% macro is_partial_run() %}
    {% if flags.EMPTY or invocation_args_dict.get('sample') %}
        {{ return(true) }}
    {% endif %}
    {#- dbt names no selection while it parses, nor for a `retry`. -#}
    {% for id, node in (graph.nodes.items() if execute and selected_resources else []) %}
        {% if id.startswith('model.lanewatch.') and id not in selected_resources and node.config.materialized != 'ephemeral' %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{#-
    The barrier's table exists only while all marts are those of one whole build. It is dropped as a
    run starts, made after every other model, and dropped again if that run was not whole.
-#}
{% macro whole_build_mark() %}
    {{ return(load_relation(lanewatch.own_relation('audit_lanewatch__barrier'))) }}
{% endmacro %}


{% macro mark_marts_as_mixed() %}
    {% set mark = lanewatch.whole_build_mark() %}
    {% do adapter.drop_relation(mark) if mark %}
{% endmacro %}
