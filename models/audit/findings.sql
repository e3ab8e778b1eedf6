-- One row per rule and subject. Waivers are applied here, once, and a waived row stays visible.

{# A waiver of a fault's own rule covers its outage. #}
{% set covers %}
    waivers.rule in (found.rule, case when found.rule = 'outage' then found.fault_rule end)
    and {{ lanewatch.waiver_covers('found.subject', 'waivers.subject_pattern') }}
{% endset %}

with violations as (
    select * from {{ ref('audit_lanewatch__violations') }}
),

rules as (
    select * from {{ ref('audit_lanewatch__rules') }}
),

waivers as (
    select * from {{ ref('stg_lanewatch__waivers') }}
),

-- A waiver of a rule that was not checked may yet be needed.
idle_waivers as (
    select waivers.waiver
    from waivers
    left join rules on waivers.rule = rules.rule
    left join violations as found on {{ covers }}
    where
        waivers.standing = 'active' and waivers.rule not in ('waiver_expired', 'waiver_unused')
        and coalesce(rules.is_checked, true) and found.rule is null
),

about_waivers as (
    select {{ lanewatch.finding(
        'waiver_expired', '{waiver}', 'The waiver {waiver} expired on {expires_on}.'
    ) }}
    from waivers
    where standing = 'expired'

    union all

    select {{ lanewatch.finding(
        'waiver_unused', '{waiver}', 'The waiver {waiver} covers no finding.'
    ) }}
    from idle_waivers
),

everything as (
    select * from violations

    union all

    select
        rule,
        subject,
        {% for column in [
            'message', 'evidence_count', 'path', 'line', 'since_at', 'coincides_with', 'lane'
        ] %}
            max({{ column }}) as {{ column }},
        {% endfor %}
        {{ lanewatch.null_as('text') }} as owner,
        {{ lanewatch.null_as('text') }} as fault_rule
    from about_waivers
    group by rule, subject
),

waived as (
    select
        found.rule,
        found.subject,
        min(waivers.reason) as reason
    from everything as found
    inner join waivers on waivers.standing = 'active' and {{ covers }}
    group by found.rule, found.subject
),

judged as (
    select
        found.*,
        rules.severity,
        rules.fix,
        waived.rule is not null as is_waived,
        waived.reason as waiver_reason
    from everything as found
    inner join rules on found.rule = rules.rule
    left join waived on found.rule = waived.rule and found.subject = waived.subject
)

select
    {% for column in [
        'rule', 'subject', 'severity', 'message', 'fix', 'evidence_count', 'is_waived', 'waiver_reason',
        'path', 'line', 'since_at', 'coincides_with', 'lane', 'owner', 'fault_rule',
    ] %}
        judged.{{ column }},
    {% endfor %}
    outages.rule is not null as is_in_outage
from judged
left join judged as outages
    on
        outages.rule = 'outage' and judged.rule = outages.fault_rule
        and judged.subject = outages.subject and judged.is_waived = outages.is_waived
        and outages.severity in ('error', judged.severity)
