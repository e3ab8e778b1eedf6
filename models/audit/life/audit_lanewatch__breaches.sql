-- One row per rule, subject and install: its latest run of turns that broke a declaration, and
-- whether good turns have shown its end. Time alone ends nothing.

{{ config(enabled=lanewatch.has_input('log')) }}

{% set alert_days = lanewatch.setting('alert_days') %}
{% set reach_days = [alert_days, lanewatch.setting('liveness_days')] | max %}
{% set breach = 'rule, subject, install_id' %}

with open_findings as (
    select
        topic as rule,
        subject,
        max(case when entry = 'opened' then as_of end) as opened_at
    from {{ ref('lanewatch_journal') }}
    where entry in ('opened', 'cleared') and as_of <= {{ lanewatch.as_of() }}
    group by topic, subject
    having {{ lanewatch.total("entry = 'opened'") }} > {{ lanewatch.total("entry = 'cleared'") }}
),

spaced as (
    select
        *,
        lag(turn_at) over (partition by {{ breach }} order by turn_at) as previous_at
    from {{ ref('audit_lanewatch__breached_turns') }}
),

-- A bad turn that follows a whole alert window without one starts a new run.
dated as (
    select
        *,
        max(case
            when turn_at <= {{ lanewatch.add_minutes('previous_at', 1440 * alert_days) }} then null
            else turn_at
        end) over (partition by {{ breach }}) as since_at,
        max(turn_at) over (partition by {{ breach }}) as last_bad_at
    from spaced
),

-- A finding opens on the liveness window. Once it is open, that window stays where it was.
bad_turns as (
    select
        dated.*,
        open_findings.rule is not null as was_open
    from dated
    left join open_findings
        on dated.rule = open_findings.rule and dated.subject = open_findings.subject
    where
        dated.turn_at >= dated.since_at
        and {{ lanewatch.add_minutes('dated.last_bad_at', 1440 * reach_days) }}
        > coalesce(open_findings.opened_at, {{ lanewatch.as_of() }})
),

-- The turns that could have been bad, of each kind.
chances as (
    {% for kind, model, place, moment, turns, condition in [
        ('whole', 'int_lanewatch__turns', 'source', 'first_at', 1, "log_state = 'whole' and loss_reason is null"),
        ('logged', 'int_lanewatch__turn_parts', 'source', 'first_at', 1, 'word = 0 and not is_later'),
        ('compared', 'turn_reconciliation', 'source', 'turn_at', 1, "status in ('match', 'gap')"),
        ('receipted', 'turn_reconciliation', 'source', 'turn_at', 1, "receipt_id is not null or status in ('match', 'gap', 'receipt_missing')"),
        ('measured', 'int_lanewatch__budgeted_uses', 'lane', 'first_at', 'turns', 'is_over_budget is not null'),
    ] %}
        select
            '{{ kind }}' as kind,
            coalesce(install_id, '') as install_id,
            coalesce(stack, 'unknown') as stack,
            {{ place }} as place,
            {{ "coalesce(slices, '')" if kind == 'whole' else "''" }} as slices,
            {{ moment }} as turn_at,
            {{ turns }} as turns
        from {{ ref('lanewatch', model) }}
        where {{ condition }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- Only the places that were hit can show an end, and not while their log loses rows.
hit_places as (
    select distinct
        {{ breach }},
        kind,
        stack,
        place,
        since_at,
        last_bad_at
    from bad_turns
),

hit_slices as (
    select distinct
        {{ breach }},
        slices
    from bad_turns
),

trial_days as (
    select
        hit.rule,
        hit.subject,
        hit.install_id,
        hit_slices.slices is not null as is_of_hit_slice,
        case when chances.turn_at > hit.last_bad_at then cast(chances.turn_at as date) end
            as good_day,
        sum(chances.turns) as turns,
        min(chances.turn_at) as first_at,
        max(chances.turn_at) as last_at
    from hit_places as hit
    inner join chances
        on
            hit.kind = chances.kind and hit.install_id = chances.install_id
            and hit.stack = chances.stack and hit.place = chances.place
    left join hit_slices
        on
            hit.rule = hit_slices.rule and hit.subject = hit_slices.subject
            and hit.install_id = hit_slices.install_id and chances.slices = hit_slices.slices
    left join {{ ref('audit_lanewatch__lossy_logs') }} as lossy
        on
            hit.kind in ('whole', 'compared') and hit.install_id = lossy.install_id
            and hit.place = lossy.source
            and chances.turn_at between lossy.lossy_from and lossy.lossy_until
    where chances.turn_at >= hit.since_at and lossy.source is null
    group by
        hit.rule, hit.subject, hit.install_id, hit_slices.slices is not null,
        case when chances.turn_at > hit.last_bad_at then cast(chances.turn_at as date) end
),

trials as (
    select
        *,
        bool_or(not is_of_hit_slice and good_day is null) over (partition by {{ breach }})
            as is_confined
    from trial_days
),

-- Slices that were sound while it lasted, such as other customers, cannot show its end.
trial_counts as (
    select
        {{ breach }},
        {{ lanewatch.total('good_day is null', 'turns') }} as turns,
        {{ lanewatch.total('good_day is not null', 'turns') }} as good_turns,
        count(distinct good_day) as good_days,
        min(case when good_day is not null then first_at end) as first_good_at,
        max(case when good_day is not null then last_at end) as last_good_at
    from trials
    where is_of_hit_slice or not is_confined
    group by {{ breach }}
),

runs as (
    select
        {{ breach }},
        kind,
        lane,
        since_at,
        last_bad_at,
        was_open,
        min(stack) as stack,
        count(distinct turn_id) + {{ lanewatch.total('turn_id is null') }} as bad_turns,
        min(case when turn_at = last_bad_at then {{ lanewatch.to_text('turn_id') }} end) as example
    from bad_turns
    group by {{ breach }}, kind, lane, since_at, last_bad_at, was_open
),

counted as (
    select
        runs.*,
        counts.good_days,
        counts.first_good_at,
        counts.last_good_at,
        greatest(coalesce(counts.turns, 0), runs.bad_turns) as turns,
        coalesce(counts.good_turns, 0) as good_turns
    from runs
    left join trial_counts as counts
        on
            runs.rule = counts.rule and runs.subject = counts.subject
            and runs.install_id = counts.install_id
)

select
    *,
    case
        -- However rare it was, a whole alert window of use has passed without it.
        when good_days > {{ alert_days }} then first_good_at
        -- At its own rate it would have struck ten times, and a few bad turns overstate that rate.
        when good_turns * bad_turns < greatest(10 * turns, 100) then null
        -- A lane that was seen only a few times may be rare, and then its absence says nothing.
        when bad_turns < 10 and kind in ('logged', 'compared') then null
        when bad_turns >= 10 and bad_turns = turns then first_good_at
        -- What hit only some turns may be one customer's, who is away for the night.
        when last_good_at > {{ lanewatch.add_minutes('last_bad_at', 1440) }} then first_good_at
    end as ended_at
from counted
