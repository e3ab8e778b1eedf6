-- One row per time that a rule of errors or warnings had a subject, open or ended. The rows date a
-- fault, also one that no build saw. Any other finding lasts from one build to another.

{% set no_time, no_text = lanewatch.null_as('timestamp'), lanewatch.null_as('text') %}
{% set now = lanewatch.as_of() %}

with findings as (
    select * from {{ ref('lanewatch', 'findings') }}
),

history as (
    select * from {{ ref('lanewatch', 'finding_history') }}
    where opened_at <= {{ now }}
),

-- `reach` is the last time at which another span of the rule and subject is the same incident.
-- A fault's finding may stay for the alert window after its end.
spans as (
    select
        rule,
        subject,
        since_at as started_at,
        {{ lanewatch.add_minutes(
            'coalesce(cleared_at, ' ~ now ~ ')', lanewatch.setting('alert_days') * 1440
        ) }} as reach,
        until_at as last_bad_at,
        cleared_at,
        false as is_open,
        lane
    from {{ ref('audit_lanewatch__all_faults') }}

    union all

    select
        rule,
        subject,
        opened_at as started_at,
        coalesce(cleared_at, {{ now }}) as reach,
        {{ no_time }} as last_bad_at,
        case when cleared_at <= {{ now }} then cleared_at end as cleared_at,
        coalesce(cleared_at > {{ now }}, true) as is_open,
        {{ no_text }} as lane
    from history

    union all

    select
        rule,
        subject,
        least(since_at, {{ now }}) as started_at,
        {{ now }} as reach,
        {{ no_time }} as last_bad_at,
        {{ no_time }} as cleared_at,
        true as is_open,
        lane
    from findings
),

starts as (
    select
        later.rule,
        later.subject,
        later.started_at
    from spans as later
    left join spans as earlier
        on
            later.rule = earlier.rule and later.subject = earlier.subject
            and later.started_at > earlier.started_at and later.started_at <= earlier.reach
    where earlier.rule is null
    group by later.rule, later.subject, later.started_at
),

bounds as (
    select
        *,
        lead(started_at) over (partition by rule, subject order by started_at) as next_at
    from starts
),

merged as (
    select
        bounds.rule,
        bounds.subject,
        bounds.started_at,
        bool_or(spans.is_open) as is_open,
        case
            when bool_or(spans.is_open) then {{ now }}
            else coalesce(max(spans.last_bad_at), max(spans.cleared_at))
        end as last_at,
        coalesce(max(spans.cleared_at), {{ now }}) as cleared_at,
        min(spans.lane) as lane
    from bounds
    inner join spans
        on
            bounds.rule = spans.rule and bounds.subject = spans.subject
            and bounds.started_at <= spans.started_at
            and coalesce(bounds.next_at > spans.started_at, true)
    group by bounds.rule, bounds.subject, bounds.started_at
    -- A fault that goes on and has no finding is one that its rule does not count.
    having bool_or(spans.is_open) or max(spans.cleared_at) is not null
),

speaking as (
    select
        merged.*,
        rules.severity,
        exists(
            select 1 from merged as outages
            where
                outages.rule = 'outage' and outages.subject = merged.subject
                and outages.started_at <= merged.cleared_at and outages.last_at >= merged.started_at
        ) as has_outage
    from merged
    inner join {{ ref('lanewatch', 'rule_status') }} as rules on merged.rule = rules.rule
    where
        merged.rule <> 'outage' and rules.severity <> 'info'
        and merged.last_at > {{ lanewatch.evidence_start() }}
),

precedence as (
    {{ lanewatch.precedence() }}
),

outranked as (
    select distinct
        own.rule,
        own.subject,
        own.started_at
    from speaking as own
    inner join precedence on own.rule = precedence.rule
    inner join speaking as other
        on precedence.gives_way_to = other.rule and own.subject = other.subject
    left join findings on own.rule = findings.rule and own.subject = findings.subject
    where
        other.started_at <= own.last_at and other.last_at >= own.started_at
        and not (own.is_open and findings.rule is not null)
),

hits as (
    select
        speaking.rule,
        speaking.subject,
        speaking.started_at,
        count(evidence.turn_id) as turns,
        count(evidence.save_id) as saves,
        {{ lanewatch.sorted_names('evidence.version') }} as versions
    from speaking
    inner join {{ ref('lanewatch', 'finding_evidence') }} as evidence
        on speaking.rule = evidence.rule and speaking.subject = evidence.subject
    where
        evidence.{{ lanewatch.quoted('at') }}
        between {{ lanewatch.add_minutes('speaking.started_at', -60) }} and speaking.last_at
    group by speaking.rule, speaking.subject, speaking.started_at
),

waived as (
    select distinct
        speaking.rule,
        speaking.subject
    from speaking
    inner join {{ ref('stg_lanewatch__waivers') }} as waivers on speaking.rule = waivers.rule
    where
        waivers.standing = 'active'
        and {{ lanewatch.waiver_covers('speaking.subject', 'waivers.subject_pattern') }}
),

-- The journal keeps no lane, but a subject that has one ends in it.
named as (
    select
        speaking.*,
        coalesce(speaking.lane, substr(speaking.subject, position('/' in speaking.subject) + 1))
            as likely_lane
    from speaking
)

select
    named.rule,
    named.subject,
    named.severity,
    named.started_at,
    case when not named.is_open then named.last_at end as ended_at,
    case
        when named.is_open then coalesce(findings.is_in_outage, false)
        else named.has_outage and named.rule in {{ lanewatch.outage_rules() }}
    end as is_outage,
    coalesce(findings.is_waived, waived.rule is not null) as is_waived,
    hits.turns,
    hits.saves,
    nullif(hits.versions, '') as versions,
    coalesce(lanes.owner, {{ lanewatch.owner_of('named.subject', 'named.likely_lane') }}) as owner
from named
left join outranked
    on
        named.rule = outranked.rule and named.subject = outranked.subject
        and named.started_at = outranked.started_at
left join findings
    on named.rule = findings.rule and named.subject = findings.subject and named.is_open
left join waived on named.rule = waived.rule and named.subject = waived.subject
left join hits
    on
        named.rule = hits.rule and named.subject = hits.subject
        and named.started_at = hits.started_at
left join {{ ref('stg_lanewatch__lanes') }} as lanes on named.likely_lane = lanes.lane
where outranked.rule is null
