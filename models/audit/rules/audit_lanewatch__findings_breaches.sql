-- The findings about turns that broke a declaration, for as long as no end has been shown.

{{ config(enabled=lanewatch.has_input('log')) }}

with breaches as (
    select
        rule,
        subject,
        min(stack) as stack,
        min(lane) as lane,
        min(since_at) as since_at,
        max(last_bad_at) as last_bad_at,
        cast(max(last_bad_at) as date) as last_on,
        min(example) as example,
        cast(sum(bad_turns) as bigint) as bad_turns,
        cast(sum(turns + good_turns) as bigint) as turns,
        min(good_turns) as good_turns
    from {{ ref('audit_lanewatch__breaches') }}
    where ended_at is null
    group by rule, subject
),

suspects as (
    select
        subject,
        min(coincides_with) as coincides_with
    from {{ ref('lanewatch', 'shifts') }}
    where rule = 'required_lane_missing' and is_ongoing
    group by subject
),

worded as (
    select
        breaches.*,
        lanes.budget_limit,
        lanes.unit,
        suspects.coincides_with,
        cast(breaches.since_at as date) as since_on,
        coalesce(', such as the turn ' || breaches.example, '') as such_as,
        case
            when breaches.good_turns = 0 then ''
            else {{ lanewatch.words(
                ' The last was on {last_on}, and {good_turns|good turn|good turns} since cannot yet show an end.'
            ) }}
        end as so_far
    from breaches
    left join {{ ref('stg_lanewatch__lanes') }} as lanes on breaches.lane = lanes.lane
    left join suspects
        on breaches.rule = 'required_lane_missing' and breaches.subject = suspects.subject
)

{% set hit = '{bad_turns} of {turns|turn|turns} since {since_on}{such_as}.' %}

{% for rule, message in [
    ('required_lane_missing', '{lane} is required in {stack}, and is absent from ' ~ hit),
    ('lane_off_but_seen', 'The stack {stack} turns {lane} off, yet has logged it since {since_on}{such_as}.'),
    ('receipt_claim_not_logged', '{lane} is on the receipt, and not in the log, of ' ~ hit),
    ('logged_lane_not_on_receipt', '{lane} is in the log, and not on the receipt, of ' ~ hit),
    ('receipt_missing', '{subject} wrote no receipt for ' ~ hit),
    ('lane_over_budget', '{lane} went over its budget ({budget_limit} {unit}) on ' ~ hit),
] %}
    select {{ lanewatch.finding(
        rule, '{subject}', message ~ '{so_far}',
        evidence='bad_turns', lane='lane', since_at='since_at', coincides_with='coincides_with',
        seen_at='null' if rule == 'required_lane_missing' else 'last_bad_at'
    ) }}
    from worded
    where rule = '{{ rule }}'
    {{ 'union all' if not loop.last }}
{% endfor %}
