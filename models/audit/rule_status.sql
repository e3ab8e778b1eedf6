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
)

select
    rules.rule,
    rules.severity,
    case
        when not rules.is_checked then 'not_checked'
        when counts.finding_count > 0 then 'failed'
        when counts.waived_count > 0 then 'waived'
        else 'passed'
    end as status,
    rules.why_not_checked as reason,
    case when rules.is_checked then coalesce(counts.finding_count, 0) end as finding_count,
    case when rules.is_checked then coalesce(counts.waived_count, 0) end as waived_count,
    rules.never_configured
from rules
left join counts on rules.rule = counts.rule
