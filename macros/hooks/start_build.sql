{#- Where one of the package's models lives. A hook cannot use `ref` without depending on it. -#}
{% macro own_relation(name) %}
    {{ return(lanewatch.relation_of(graph.nodes['model.lanewatch.' ~ name])) }}
{% endmacro %}


{% macro relation_of(node) %}
    {{ return(api.Relation.create(database=node.database, schema=node.schema, identifier=node.alias)) }}
{% endmacro %}


{#- Where a node's rows are: under --defer, in the other environment if this one lacks them. -#}
{% macro built_relation(node) %}
    {% set here, deferred = lanewatch.relation_of(node), node.get('defer_relation') %}
    {{ return(lanewatch.relation_of(deferred) if deferred and not load_relation(here) else here) }}
{% endmacro %}


{#- Before any node runs: refuse bad settings and newer state. Silent if the package is not selected. -#}
{% macro start_build() %}
    {% if not execute or '.lanewatch.' not in selected_resources | join(' ') %}
        {{ return('') }}
    {% endif %}

    {% for name in lanewatch.setting_specs() %}
        {% do lanewatch.setting(name) %}
    {% endfor %}

    {% do lanewatch.require_lasting_history() %}

    {% set formats = lanewatch.own_relation('lanewatch_state_format') %}
    {% if adapter.get_relation(formats.database, formats.schema, formats.identifier) %}
        {% set stored = run_query('select max(format_version) from ' ~ formats)[0][0] or 0 %}
        {% if stored > lanewatch.state_format() %}
            {% do exceptions.raise_compiler_error(
                'The state in ' ~ target.get('path', formats.schema) ~ ' has format ' ~ stored
                ~ ', from a newer lanewatch. This release knows format ' ~ lanewatch.state_format()
                ~ ', and has changed nothing. Upgrade lanewatch.'
            ) %}
        {% elif lanewatch.is_standalone() and flags.WHICH in ('build', 'run') %}
            {% do lanewatch.drop_former_models() %}
        {% endif %}
    {% endif %}

    {% if flags.WHICH in ('build', 'run') and 'model.lanewatch.' in selected_resources | join(' ') %}
        {% do lanewatch.mark_marts_as_mixed() %}
    {% endif %}
    {% do lanewatch.limit_memory() if lanewatch.is_standalone() %}
    {{ return(lanewatch.prepare_engine()) }}
{% endmacro %}


{% macro limit_memory() %}
    {% do run_query("set global memory_limit = '" ~ lanewatch.setting('memory_limit_mb') ~ "MB'") %}
{% endmacro %}


{#- dbt leaves the table of a model that was renamed or disabled, and with it what was copied. -#}
{% macro drop_former_models() %}
    {% set staging = lanewatch.own_relation('stg_lanewatch__inputs') %}
    {% set current = graph.nodes.values() | rejectattr('config.materialized', '==', 'ephemeral') | map(attribute='alias') | list %}
    {% for database, name, schema, kind in list_relations_without_caching(staging.without_identifier()) %}
        {% if '_lanewatch__' in name and name.removesuffix('_basis') not in current %}
            {% do adapter.drop_relation(staging.incorporate(path={'identifier': name}, type=kind)) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
