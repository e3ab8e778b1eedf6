-- One row per rule: did it pass? A rule without its input is never `passed`.

with rules as (
    select * from {{ ref('audit_lanewatch__rules') }}
),

counts as (
    select
        rule,
        {{ lanewatch.total('not is_waived') }} as finding_count,
        {{ lanewatch.total('is_waived') }} as waived_count
    from {{ ref('lanewatch', 'findings') }}
    group by rule
),

-- These look only at recent rows. A silent store has not shown that it passes them.
unexercised as (
    select rule
    from rules
    where
        is_checked and rule in (
            'unreadable_rows', 'undeclared_stack', 'provenance_leak', 'broken_link',
            'emits_mismatch', 'lane_off_but_seen', 'required_lane_missing', 'lane_over_budget',
            'receipt_claim_not_logged', 'logged_lane_not_on_receipt', 'receipt_missing'
        )
        and (select max(health.newest_at) from {{ ref('lanewatch', 'source_health') }} as health)
        <= {{ lanewatch.window_start('alert') }}
        and rule not in (select counts.rule from counts)
),

judged as (
    select
        rules.*,
        rules.is_checked and unexercised.rule is null as has_looked,
        case
            when unexercised.rule is null then rules.why_not_checked
            else 'Nothing was written in the last {{ lanewatch.setting('alert_days') }} days.'
        end as reason
    from rules
    left join unexercised on rules.rule = unexercised.rule
)

select
    rules.rule,
    rules.severity,
    case
        when not rules.has_looked then 'not_checked'
        when counts.finding_count > 0 then 'failed'
        when counts.waived_count > 0 then 'waived'
        else 'passed'
    end as status,
    rules.reason,
    case when rules.has_looked then coalesce(counts.finding_count, 0) end as finding_count,
    case when rules.has_looked then coalesce(counts.waived_count, 0) end as waived_count,
    rules.never_configured
from judged as rules
left join counts on rules.rule = counts.rule
