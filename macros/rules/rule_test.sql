{% macro rule_severity(rule) %}
    {% set catalog = lanewatch.rule_catalog() %}
    {% set chosen = lanewatch.setting('severity') %}
    {% do lanewatch.require_keys('severity', chosen, catalog | list) %}
    {% set severity = chosen.get(rule, catalog[rule].severity) %}
    {% if severity not in ('error', 'warn', 'info') %}
        {% do lanewatch.refuse('severity.' ~ rule, 'is "' ~ severity ~ '", but must be error, warn or info') %}
    {% endif %}
    {#- A parent's `+severity` overrides the test's config. What dbt will do is what the marts say. -#}
    {% set test = graph.nodes.get('test.lanewatch.' ~ rule) if execute and severity != 'info' %}
    {{ return(test.config.severity | lower if test else severity) }}
{% endmacro %}


{#-
    dbt skips a model when a test of its ancestors fails, and a broken invariant is when the marts
    are needed most. A test that also depends on the barrier is upstream of none.
-#}
{% macro run_after_every_model() %}
    {% do ref('lanewatch', 'audit_lanewatch__barrier') %}
    {{ return('') }}
{% endmacro %}


{#-
    The dbt test of one rule: its unwaived errors and warnings. A rule of severity `info` has no test,
    nor has one of a subject with no input. One that was lowered to `info` keeps a test that passes,
    or dbt would warn of its description.

    Of a failing test, dbt prints only the count and the threshold. So the threshold has the rule's
    words as a comment.
-#}
{% macro rule_test(rule) %}
    {% set spec = lanewatch.rule_catalog()[rule] %}
    {% set severity = lanewatch.rule_severity(rule) %}
    {% set threshold = '!= 0 /* ' ~ (spec.when ~ ' Fix: ' ~ spec.fix) | replace('*', '') ~ ' */' %}
    {{ config(
        enabled=severity != 'info' or spec.severity != 'info',
        severity='error' if severity == 'error' else 'warn',
        error_if=threshold,
        warn_if=threshold,
        meta={'fix': spec.fix},
        tags=['lanewatch_rule'],
    ) }}
    {{ lanewatch.run_after_every_model() }}
    {% for subject, gives in lanewatch.subjects().items() if not execute and gives.needs | select('in', spec.needs) | list %}
        {{ lanewatch.skip_test_without(subject) }}
    {% endfor %}

    with findings as (
        select * from {{ ref('lanewatch', 'findings') }}
        where rule = '{{ rule }}' and severity <> 'info' and not is_waived
    ),

    evidence as (
        select
            *,
            row_number() over (
                partition by subject
                order by {{ lanewatch.quoted('at') }} desc nulls last, turn_id asc, save_id asc
            ) as place
        from {{ ref('lanewatch', 'finding_evidence') }}
        where rule = '{{ rule }}'
    )

    {# The columns are those that someone needs who reads them with `--store-failures`. #}
    select
        findings.subject,
        findings.message,
        findings.fix,
        findings.since_at,
        findings.evidence_count,
        findings.coincides_with,
        findings.owner,
        findings.path,
        findings.line,
        evidence.install_id,
        evidence.turn_id,
        evidence.save_id,
        evidence.conversation_id
    from findings
    left join evidence on findings.subject = evidence.subject and evidence.place = 1
{% endmacro %}
