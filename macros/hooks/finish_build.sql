{#-
    After the run: publish, record and summarise. A last model could not do this, since dbt skips it
    when a test fails. Only a run of all rows, in which every model of the package succeeded, counts as a
    build, or a `dbt retry` from the load on, as after a bad store. Any other would mix two clocks.
-#}
{% macro finish_build(results) %}
    {% if not execute or flags.WHICH not in ('build', 'run', 'test', 'retry') %}
        {{ return('') }}
    {% endif %}

    {% set built, failed, tested, damaged = [], [], [], [] %}
    {% for result in results if result.node.package_name == 'lanewatch' %}
        {% if result.node.resource_type == 'model' %}
            {% do (built if result.status == 'success' else failed).append(result.node.name) %}
            {% if 'Corrupt database file' in result.message | string and result.node.language == 'sql' %}
                {% do damaged.append(result.node.name) %}
            {% endif %}
        {% elif 'lanewatch_rule' in result.node.tags and result.status in ('pass', 'warn', 'fail') %}
            {% do tested.append(result.node.name) %}
        {% endif %}
    {% endfor %}

    {% set missed, stale, models = [], [], {} %}
    {% for node in graph.nodes.values() if node.package_name == 'lanewatch' and node.resource_type == 'model' %}
        {% if node.name not in built and node.config.materialized != 'ephemeral' %}
            {% do missed.append(node.name) %}
            {% for parent in node.depends_on.nodes if parent.removeprefix('model.lanewatch.') in built %}
                {% do stale.append(node.name) %}
            {% endfor %}
        {% endif %}
        {% do models.update({node.name: node}) %}
    {% endfor %}
    {% set is_whole = not missed or ('lanewatch_load' in built and not stale and not failed) %}

    {% if is_whole and not lanewatch.is_partial_run() %}
        {% set summary = lanewatch.summary(is_new_build=true) %}
        {% if lanewatch.is_standalone() %}
            {% do lanewatch.publish(models) %}
        {% endif %}
        {% do lanewatch.say(summary) %}
        {#- dbt runs and commits what a hook returns. -#}
        insert into {{ lanewatch.own_relation('lanewatch_journal') }}
        select * from {{ lanewatch.own_relation('audit_lanewatch__journal_entries') }}
        where entry <> 'look_back'
    {% elif built or failed %}
        {% do lanewatch.mark_marts_as_mixed() %}
        {% do lanewatch.say([
            'lanewatch: not every ' ~ ('row was read' if is_whole else 'model was built')
            ~ ', so nothing was published or added to the history.'
            ~ ('' if failed else ' Run a whole `dbt build` for that.')
        ]) %}
        {% if damaged and lanewatch.is_standalone() %}
            {% do lanewatch.say([
                'The database in state/ is damaged. Restore that folder from a backup, or move it away,'
                ~ ' and build again. The history is then recovered from output/.'
            ]) %}
        {% endif %}
    {% elif tested and not invocation_args_dict.get('defer') and lanewatch.whole_build_mark() %}
        {% do lanewatch.say(lanewatch.summary(is_new_build=false)) %}
    {% endif %}
{% endmacro %}


{#- Hands the models to the plugin named in profiles.yml, which can swap a file atomically. -#}
{% macro publish(models) %}
    {% do adapter.store_relation('lanewatch', none, [], '', 'duckdb', models) %}
{% endmacro %}


{#-
    A name from a store must not start a line of its own, or steer the terminal or CI. So control
    characters, line separators and direction overrides are spelled as their escapes.
-#}
{% macro say(lines) %}
    {% for line in lanewatch.masked_lines(lines) %}
        {% set pieces = modules.re.split('([\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069])', line) %}
        {% set spelled = [] %}
        {% for piece in pieces %}
            {% do spelled.append(piece if loop.index is odd else piece.encode('unicode_escape').decode()) %}
        {% endfor %}
        {% do log(spelled | join | replace('##[', '## ['), info=true) %}
    {% endfor %}
{% endmacro %}
