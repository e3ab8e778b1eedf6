-- One row per turn or save behind a finding, open or cleared. It holds ids and names, never text.

{% set kept_rows = 10000 %}
{% set no_id = lanewatch.null_as('text') %}

with turns as (
    select * from {{ ref('int_lanewatch__turns') }}
),

-- The faults that were going on when an outage of their subject opened.
outages as (
    select faults.*
    from {{ ref('audit_lanewatch__all_faults') }} as faults
    inner join {{ ref('lanewatch', 'finding_history') }} as history
        on faults.subject = history.subject
    where
        history.rule = 'outage' and faults.rule in {{ lanewatch.outage_rules() }}
        and faults.since_at <= history.opened_at
        and coalesce(faults.cleared_at >= history.opened_at, true)
),

hits as (
    select
        rule,
        subject,
        install_id,
        turn_id,
        save_id,
        hit_at
    from {{ ref('audit_lanewatch__bad_trials') }}
    where rule is not null

    union all

    -- A past outage keeps its rows. A turn may have begun a little before its fault.
    select
        'outage' as rule,
        trials.subject,
        trials.install_id,
        trials.turn_id,
        trials.save_id,
        trials.hit_at
    from {{ ref('audit_lanewatch__bad_trials') }} as trials
    inner join outages
        on
            trials.rule = outages.rule and trials.subject = outages.subject
            and trials.install_id = outages.install_id
    where
        trials.hit_at
        between {{ lanewatch.add_minutes('outages.since_at', -60) }} and outages.until_at

    union all

    select
        rule,
        subject,
        install_id,
        turn_id,
        {{ no_id }} as save_id,
        turn_at as hit_at
    from {{ ref('audit_lanewatch__breached_turns') }}
    where turn_id is not null

    union all

    select
        case when has_failed then 'extraction_failed' else 'extraction_stalled' end as rule,
        source as subject,
        install_id,
        {{ no_id }} as turn_id,
        save_id,
        saved_at as hit_at
    from {{ ref('int_lanewatch__save_evidence') }}
    where
        has_failed or waiting_since < {{ lanewatch.as_of(hours=lanewatch.setting('stall_hours')) }}
),

saves as (
    select
        install_id,
        save_id,
        min(source) as source,
        min(version) as version,
        min(slices) as slices
    from {{ ref('stg_lanewatch__saves') }}
    group by install_id, save_id
),

-- An outage and the note on an end have the rows of their fault.
names as (
    select
        rule as fault_rule,
        subject,
        rule
    from hits

    union

    select
        fault_rule,
        subject,
        rule
    from {{ ref('lanewatch', 'findings') }}
    where fault_rule is not null
),

ranked as (
    select
        names.rule,
        hits.subject,
        hits.install_id,
        hits.turn_id,
        hits.save_id,
        min(hits.hit_at) as hit_at,
        row_number() over (
            partition by names.rule, hits.subject, hits.install_id
            order by
                min(hits.hit_at) desc nulls last,
                {{ lanewatch.to_text('coalesce(hits.turn_id, hits.save_id)') }} asc
        ) as place
    from hits
    inner join names on hits.rule = names.fault_rule and hits.subject = names.subject
    where coalesce(hits.hit_at > {{ lanewatch.evidence_start() }}, true)
    group by names.rule, hits.subject, hits.install_id, hits.turn_id, hits.save_id
)

select
    ranked.rule,
    ranked.subject,
    nullif(ranked.install_id, '') as install_id,
    ranked.turn_id,
    ranked.save_id,
    turns.conversation_id,
    ranked.hit_at as {{ lanewatch.quoted('at') }},
    coalesce(turns.version, saves.version) as version,
    turns.stack,
    coalesce(turns.source, saves.source) as source,
    coalesce(turns.slices, saves.slices) as slices
from ranked
left join turns on ranked.install_id = turns.install_id and ranked.turn_id = turns.turn_id
left join saves on ranked.install_id = saves.install_id and ranked.save_id = saves.save_id
where ranked.place <= {{ kept_rows }}
