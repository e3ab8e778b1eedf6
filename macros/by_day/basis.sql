{#-
    What the running model is made from. `recipe` covers its SQL, which holds the mapping and the
    settings, and the small tables that it joins. `moments` are the clock's, as that SQL has them.
    What the log held is known by the mirror's last `change`, or by a warehouse's `counts`.
-#}
{% macro basis_of(compiled) %}
    {% set sql = lanewatch.without_repeated_cte(compiled) %}
    {% set moment = "timestamp '([^']+)' " ~ modules.re.escape(lanewatch.clock_mark()) %}
    {% set parts = [modules.re.sub(moment, '', sql)] %}
    {% for name in lanewatch.joined_tables(model.depends_on.nodes) | unique | sort %}
        {% set table = lanewatch.built_relation(graph.nodes['model.lanewatch.' ~ name]) %}
        {% set rows = run_query('select * from ' ~ table).rows %}
        {% do parts.append(rows | map('list') | map('string') | sort) %}
    {% endfor %}
    {% set now = lanewatch.to_datetime(run_started_at) %}
    {{ return({
        'recipe': local_md5(parts | string),
        'moments': modules.re.findall(moment, sql),
        'read_at': [lanewatch.to_datetime(lanewatch.setting('as_of') or now), now] | min | string,
        'counts': lanewatch.day_counts() if lanewatch.counts_days() else {},
        'change': (
            run_query('select max(change) from ' ~ lanewatch.mirror_changes())[0][0] | int
            if lanewatch.is_standalone() else none
        ),
    }) }}
{% endmacro %}


{#- Depending on which thread compiles first, dbt repeats an ephemeral model inside the next one. -#}
{% macro without_repeated_cte(sql) %}
    {% set opening = '\\s*__dbt__cte__\\w+ as \\(' %}
    {% set first = modules.re.split(opening, sql)[1:2] | join %}
    {% set repeat = 'with' ~ opening ~ modules.re.escape(first) ~ ' (?=\\w+ as)(?!__dbt__cte__)' %}
    {{ return(modules.re.sub(repeat, 'with ', sql)) }}
{% endmacro %}


{#- The package's tables among some nodes, and among the parents of those that are ephemeral. -#}
{% macro joined_tables(node_ids) %}
    {% set names = [] %}
    {% for id in node_ids if id.startswith('model.lanewatch.') and not id.endswith('__day_counts') %}
        {% set node = graph.nodes[id] %}
        {% if node.config.materialized == 'ephemeral' %}
            {% do names.extend(lanewatch.joined_tables(node.depends_on.nodes)) %}
        {% elif node.config.materialized.endswith('table') or node.name == 'lanewatch_names' %}
            {% do names.append(node.name) %}
        {% endif %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{% macro counts_days() %}
    {{ return(not lanewatch.is_standalone() and lanewatch.setting('late_days') is not none) }}
{% endmacro %}


{% macro day_counts() %}
    {% set counts = {} %}
    {% for day, count in run_query('select day, row_count from ' ~ lanewatch.own_relation('stg_lanewatch__day_counts')) %}
        {% do counts.update({(day | string)[:10]: count | int}) %}
    {% endfor %}
    {{ return(counts) }}
{% endmacro %}


{% macro mirror_changes() %}
    {{ return(graph.sources['source.lanewatch.lanewatch_raw.event_changes'].relation_name) }}
{% endmacro %}
