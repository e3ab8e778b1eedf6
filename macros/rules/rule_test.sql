{% macro rule_severity(rule) %}
    {% set catalog = lanewatch.rule_catalog() %}
    {% set chosen = lanewatch.setting('severity') %}
    {% do lanewatch.require_keys('severity', chosen, catalog | list) %}
    {% set severity = chosen.get(rule, catalog[rule][0]) %}
    {% if severity not in ('error', 'warn', 'info') %}
        {% do lanewatch.refuse('severity.' ~ rule, 'is "' ~ severity ~ '", but must be error, warn or info') %}
    {% endif %}
    {{ return(severity) }}
{% endmacro %}


{#-
    dbt skips a model when a test of its ancestors fails, and a broken invariant is when the marts
    are needed most. A test that also depends on the barrier is upstream of none.
-#}
{% macro run_after_every_model() %}
    {% do ref('lanewatch', 'audit_lanewatch__barrier') %}
    {{ return('') }}
{% endmacro %}


{#- The dbt test of one rule: its unwaived findings. A rule of severity `info` has no test. -#}
{% macro rule_test(rule) %}
    {% set severity = lanewatch.rule_severity(rule) %}
    {{ config(
        enabled=severity != 'info',
        severity='error' if severity == 'error' else 'warn',
        tags=['lanewatch_rule'],
    ) }}
    {{ lanewatch.run_after_every_model() }}

    select
        subject,
        message,
        fix
    from {{ ref('lanewatch', 'findings') }}
    where rule = '{{ rule }}' and not is_waived
{% endmacro %}
