{#-
    After the run: publish, record and summarise. A last model could not do this, since dbt skips it
    when a test fails. Only a run in which every model of the package succeeded counts as a build.
-#}
{% macro finish_build(results) %}
    {% if not execute or flags.WHICH not in ('build', 'run', 'test', 'retry') %}
        {{ return('') }}
    {% endif %}

    {% set built, failed, tested = [], [], [] %}
    {% for result in results if result.node.package_name == 'lanewatch' %}
        {% if result.node.resource_type == 'model' %}
            {% do (built if result.status == 'success' else failed).append(result.node.name) %}
        {% elif 'lanewatch_rule' in result.node.tags and result.status in ('pass', 'warn', 'fail') %}
            {% do tested.append(result.node.name) %}
        {% endif %}
    {% endfor %}

    {% set models, marts = [], [] %}
    {% for node in graph.nodes.values() if node.package_name == 'lanewatch' and node.resource_type == 'model' %}
        {% if node.config.materialized != 'ephemeral' %}
            {% do models.append(node.name) %}
        {% endif %}
        {% if node.access == 'public' %}
            {% do marts.append(node.name) %}
        {% endif %}
    {% endfor %}

    {% if not models | reject('in', built) | list and not invocation_args_dict.get('empty') %}
        {% if lanewatch.is_standalone() %}
            {% do lanewatch.publish(marts) %}
        {% endif %}
        {% do lanewatch.print_summary(is_new_build=true) %}
        {#- dbt runs and commits what a hook returns. -#}
        insert into {{ lanewatch.own_relation('lanewatch_journal') }}
        select * from {{ lanewatch.own_relation('audit_lanewatch__journal_entries') }}
    {% elif built or failed %}
        {% do log(
            'lanewatch: not every model was built, so nothing was published or added to the history.',
            info=true
        ) %}
    {% elif tested %}
        {% do lanewatch.print_summary(is_new_build=false) %}
    {% endif %}
{% endmacro %}


{#- Hands the marts to the plugin named in profiles.yml, which can swap a file atomically. -#}
{% macro publish(marts) %}
    {% set tables = {} %}
    {% for mart in marts %}
        {% do tables.update({mart: lanewatch.own_relation(mart) | string}) %}
    {% endfor %}
    {% do adapter.store_relation('lanewatch', none, [], '', 'duckdb', tables) %}
{% endmacro %}
