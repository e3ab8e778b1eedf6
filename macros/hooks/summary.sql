{#- The lines that end a build: what changed, the count in each state, then each subject with its fix. -#}
{% macro summary(is_new_build) %}
    {% set last_build %}
        select build_number, {{ lanewatch.to_text('as_of') }}, is_look_back
        from {{ lanewatch.own_relation('build_history') }}
        order by build_number desc limit 1
    {% endset %}
    {% set build_number, clock, is_look_back = run_query(last_build)[0] %}
    {% set as_of = lanewatch.to_datetime((clock | string)[:19]) %}

    {% set lines = ['', 'lanewatch: {} as of {:%Y-%m-%d %H:%M} UTC'.format(
        'the DEMO, on synthetic data,' if lanewatch.is_demo() else 'audit', as_of
    )] %}
    {% if is_look_back %}
        {% do lines.append('  This is a look back: an earlier build had a later clock. The history stays as it was.') %}
    {% elif is_new_build %}
        {% do lines.extend(lanewatch.summary_of_changes(build_number | int)) %}
    {% endif %}
    {% do lines.extend(lanewatch.summary_of_states(as_of)) %}
    {% do lines.extend(lanewatch.summary_of_findings()) %}
    {% if is_new_build and lanewatch.is_standalone() %}
        {% do lines.extend(['', 'Published output/lanewatch.duckdb. Next: lanewatch findings, explain or report.']) %}
    {% elif is_new_build %}
        {% do lines.extend(['', 'Next: lanewatch fetch, then lanewatch findings, explain or report.']) %}
    {% endif %}
    {{ return(lines) }}
{% endmacro %}


{% macro summary_of_changes(build_number, most=5) %}
    {% if build_number == 1 %}
        {{ return(['  This is the first build, so there is nothing to compare it with.']) }}
    {% endif %}
    {% set changes %}
        select
            case when history.is_open then 'New' else 'Cleared' end as change,
            {{ lanewatch.to_text('history.rule') }} || ' ' || history.subject
            || case when findings.is_waived then ' (waived)' else '' end as name
        from {{ lanewatch.own_relation('finding_history') }} as history
        left join {{ lanewatch.own_relation('findings') }} as findings
            on history.rule = findings.rule and history.subject = findings.subject
        where {{ build_number }} in (history.opened_in_build, history.cleared_in_build)
            and not coalesce(findings.is_in_outage, false)
        union all
        select 'Changed', {{ lanewatch.to_text('lane') }} || ': ' || previous_status || ' -> ' || coalesce(status, 'gone')
        from {{ lanewatch.own_relation('status_changes') }}
        where build_number = {{ build_number }}
        order by 1 desc, 2
    {% endset %}
    {% set lines = [] %}
    {% set rows = run_query(changes) | list %}
    {% for change in ['New', 'Cleared', 'Changed'] %}
        {% set names = rows | selectattr(0, 'equalto', change) | map(attribute=1) | list %}
        {% for name in names[:most] + (['and ' ~ (names | length - most) ~ ' more'] if names[most:] else []) %}
            {% do lines.append('  {:<8} {}'.format(change if loop.first else '', name)) %}
        {% endfor %}
    {% endfor %}
    {{ return(lines or ['  Nothing is new and nothing cleared since the last build.']) }}
{% endmacro %}


{% macro summary_of_findings(most_per_rule=5) %}
    {% set findings %}
        select * from (
            select
                severity, rule, subject, fix,
                message || coalesce(' Owner: ' || owner || '.', '') || coalesce(
                    case when lane is not null then ' Written at ' || path || ':' || line || '.' end, ''
                ) as message,
                row_number() over (partition by rule order by {{ lanewatch.to_text('subject') }}) as place,
                count(*) over (partition by rule) as subjects
            from {{ lanewatch.own_relation('findings') }}
            where severity <> 'info' and not is_waived and not is_in_outage
        ) as ranked
        where place <= {{ most_per_rule }}
        order by severity, rule <> 'outage', {{ lanewatch.to_text('rule') }}, place
    {% endset %}
    {% set lines = [] %}
    {% for severity, rule, subject, fix, message, place, subjects in run_query(findings) %}
        {% if place == 1 %}
            {% do lines.extend(['', '  ' ~ severity | upper ~ ' ' ~ rule]) %}
        {% endif %}
        {#- `unknown` is the subject in a store that names no sources. -#}
        {% do lines.append('    - ' ~ ('' if subject == 'unknown' else subject ~ ': ') ~ message) %}
        {% if place == most_per_rule and subjects > place %}
            {% do lines.append('    and ' ~ (subjects - place) ~ ' more: see lanewatch findings') %}
        {% endif %}
        {% if place in (subjects, most_per_rule) %}
            {% do lines.append('    Fix: ' ~ fix) %}
        {% endif %}
    {% endfor %}
    {{ return(lines or ['', '  No errors and no warnings.']) }}
{% endmacro %}
