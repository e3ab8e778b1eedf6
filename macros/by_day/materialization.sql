{#-
    A table of sums of the log, in which a build replaces only the days that may have changed.

    Such a model has a column `day`, makes each day's rows from that day's events alone, filters the
    events with `in_open_days`, and uses the clock only to compare it with an event's time. Its
    compiled SQL is then the whole rebuild, and this narrows it.

    Beside the table lies its basis: what it was made from. That is dropped before the table is
    touched and written after, so a build that stops half way leads to a whole rebuild.
-#}
{% materialization lanewatch_by_day, default %}
    {% set relation = this.incorporate(type='table') %}
    {% set record = make_intermediate_relation(relation, '_basis') %}
    {% set existing, recorded = load_cached_relation(this), load_cached_relation(record) %}

    {{ run_hooks(pre_hooks) }}
    {% set basis = lanewatch.basis_of(compiled_code) if lanewatch.keeps_days() else none %}
    {% set found = (
        run_query('select basis from ' ~ record).rows
        if basis and existing and recorded and not should_full_refresh()
    ) %}
    {% set spans = lanewatch.open_spans(fromjson(found[0][0]), basis) if found else none %}
    {% if recorded %}
        {% do run_query('drop table ' ~ record) %}
    {% endif %}

    {% if spans is none %}
        {% if existing %}
            {% do adapter.drop_relation(existing) %}
        {% endif %}
        {% call statement('main') %}
            {{ create_table_as(false, relation, compiled_code) }}
        {% endcall %}
    {% else %}
        {#- The days follow from a hash of this very SQL, so it cannot hold them as it compiles.
            A join to a table of days would prune no partition. -#}
        {% do lanewatch.replace_rows(
            relation,
            lanewatch.in_spans('day', spans),
            compiled_code | replace(lanewatch.in_open_days(), lanewatch.events_in_spans(spans))
        ) %}
    {% endif %}

    {% if basis %}
        {% do run_query(
            create_table_as(false, record, 'select ' ~ lanewatch.literal(tojson(basis)) ~ ' as basis')
        ) %}
    {% endif %}
    {% if config.get('grants') %}
        {% do apply_grants(relation, config.get('grants'), should_revoke=spans is not none) %}
    {% endif %}
    {{ run_hooks(post_hooks) }}
    {% do adapter.commit() if target.type != 'spark' %}
    {{ return({'relations': [relation] + ([record] if basis else [])}) }}
{% endmaterialization %}


{#- Traces are put together anew in each build, and a warehouse has no order of arrival. -#}
{% macro keeps_days() %}
    {{ return(
        not lanewatch.has_traces() and (lanewatch.is_standalone() or lanewatch.setting('late_days') is not none)
    ) }}
{% endmacro %}
