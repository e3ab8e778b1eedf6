-- What this build adds to the journal, which for a partial run is nothing.
-- `entry` says what the other columns hold:
--   build            topic: a count's name   amount: the count
--   look_back        as for a build. It has no other entries, and the hook does not keep it.
--   opened, cleared  topic: the rule         subject   state: the severity   detail: the message
--   status           topic: the old status   subject: the lane   state: the new status

{% set started_at %}timestamp '{{ lanewatch.to_datetime(run_started_at) }}'{% endset %}

with journal as (
    select * from {{ ref('lanewatch_journal') }}
),

findings as (
    select * from {{ ref('lanewatch', 'findings') }}
),

rules as (
    select * from {{ ref('lanewatch', 'rule_status') }}
),

finding_entries as (
    select
        *,
        row_number() over (partition by topic, subject order by build_number desc) as age
    from journal
    where entry in ('opened', 'cleared')
),

open_before as (
    select * from finding_entries
    where age = 1 and entry = 'opened'
),

-- The rule `outage` is checked if any of its kinds is, which need not be the kind that is open.
unchecked_faults as (
    select distinct open_before.subject
    from open_before
    inner join rules on open_before.topic = rules.rule
    where rules.status = 'not_checked' and rules.rule in {{ lanewatch.outage_rules() }}
),

status_entries as (
    select
        subject,
        state,
        row_number() over (partition by subject order by build_number desc) as age
    from journal
    where entry = 'status'
),

status_before as (
    select * from status_entries
    where age = 1
),

changes as (
    select
        'opened' as entry,
        findings.rule as topic,
        findings.subject,
        findings.severity as state,
        findings.message as detail,
        findings.evidence_count as amount
    from findings
    left join open_before
        on findings.rule = open_before.topic and findings.subject = open_before.subject
    where open_before.topic is null

    union all

    -- A rule that was not checked has not cleared, nor has any while a store is missing.
    select
        'cleared' as entry,
        open_before.topic,
        open_before.subject,
        open_before.state,
        open_before.detail,
        open_before.amount
    from open_before
    inner join rules on open_before.topic = rules.rule
    left join findings
        on open_before.topic = findings.rule and open_before.subject = findings.subject
    left join unchecked_faults
        on open_before.topic = 'outage' and open_before.subject = unchecked_faults.subject
    where
        findings.rule is null and rules.status <> 'not_checked' and unchecked_faults.subject is null
        and not exists (
            select 1 from rules as stores
            where stores.rule = 'no_evidence' and stores.status = 'failed'
        )
        -- A finding that has given way to a more specific one has not cleared.
        and not exists (
            select 1 from ({{ lanewatch.precedence() }}) as precedence
            inner join findings as speaking on precedence.gives_way_to = speaking.rule
            where precedence.rule = open_before.topic and speaking.subject = open_before.subject
        )

    union all

    select
        'status' as entry,
        status_before.state as topic,
        coalesce(lanes.lane, status_before.subject) as subject,
        lanes.status as state,
        lanes.reason as detail,
        lanes.log_rows as amount
    from {{ ref('lanewatch', 'lane_liveness') }} as lanes
    full outer join status_before on lanes.lane = status_before.subject
    where lanes.status is distinct from status_before.state
),

counts as (
    {% for name, relation, condition in [
        ('error_count', 'findings', "severity = 'error' and not is_waived"),
        ('warn_count', 'findings', "severity = 'warn' and not is_waived"),
        ('info_count', 'findings', "severity = 'info' and not is_waived"),
        ('waived_count', 'findings', 'is_waived'),
        ('not_checked_count', 'rules', "status = 'not_checked'"),
    ] %}
        select
            '{{ name }}' as topic,
            {{ lanewatch.total(condition) }} as amount
        from {{ relation }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- A clock in the real future does not count, or one mistyped year would freeze the history.
this_build as (
    select
        coalesce(max(build_number), 0) + 1 as build_number,
        coalesce(bool_or(as_of > {{ lanewatch.as_of() }} and as_of <= {{ started_at }}), false)
            as is_look_back
    from journal
),

entries as (
    select changes.*
    from changes
    cross join this_build
    where not this_build.is_look_back

    union all

    select
        case when this_build.is_look_back then 'look_back' else 'build' end as entry,
        counts.topic,
        {{ lanewatch.null_as('text') }} as subject,
        {{ lanewatch.null_as('text') }} as state,
        {{ lanewatch.null_as('text') }} as detail,
        counts.amount
    from counts
    cross join this_build
)

select
    this_build.build_number,
    cast('{{ invocation_id }}' as {{ dbt.type_string() }}) as build_id,
    {{ started_at }} as built_at,
    {{ lanewatch.as_of() }} as as_of,
    entries.entry,
    entries.topic,
    entries.subject,
    entries.state,
    entries.detail,
    entries.amount
from entries
cross join this_build
where {{ 'false' if lanewatch.is_partial_run() else 'true' }}
