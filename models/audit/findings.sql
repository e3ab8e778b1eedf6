-- One row per rule and subject. Waivers are applied here, once, and a waived row stays visible.

{% set covers %}
    waivers.rule = found.rule and {{ lanewatch.waiver_covers('found.subject', 'waivers.subject_pattern') }}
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
    select
        rule,
        subject,
        message,
        evidence_count,
        path,
        line,
        since_at,
        coincides_with
    from violations

    union all

    select
        rule,
        subject,
        max(message) as message,
        max(evidence_count) as evidence_count,
        max(path) as path,
        max(line) as line,
        max(since_at) as since_at,
        max(coincides_with) as coincides_with
    from about_waivers
    group by rule, subject
)

select
    found.rule,
    found.subject,
    rules.severity,
    found.message,
    rules.fix,
    found.evidence_count,
    count(waivers.rule) > 0 as is_waived,
    min(waivers.reason) as waiver_reason,
    found.path,
    found.line,
    found.since_at,
    found.coincides_with
from everything as found
inner join rules on found.rule = rules.rule
left join waivers on waivers.standing = 'active' and {{ covers }}
group by
    found.rule, found.subject, rules.severity, found.message, rules.fix, found.evidence_count,
    found.path, found.line, found.since_at, found.coincides_with
