-- One row per checked rule and subject, before waivers.

with raised as (
    {% for topic in [
        'inputs', 'lanes', 'traces', 'breaches', 'stacks', 'coverage', 'captures', 'links',
        'future', 'shifts', 'standing', 'ended', 'unread',
    ] %}
        select * from {{ ref('audit_lanewatch__findings_' ~ topic) }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

rules as (
    select * from {{ ref('audit_lanewatch__rules') }}
),

retired as (
    select * from {{ ref('stg_lanewatch__retired_lanes') }}
),

standing as (
    select raised.*
    from raised
    inner join rules on raised.rule = rules.rule
    left join retired on raised.lane = retired.lane
    where rules.is_checked and coalesce(cast(raised.seen_at as date) > retired.retired_on, true)
),

precedence as (
    {{ lanewatch.precedence() }}
),

outranked as (
    select
        precedence.rule,
        standing.subject
    from standing
    inner join precedence on standing.rule = precedence.gives_way_to
    where standing.ended_rule is null
),

-- Nothing is said to have ended while its rule still finds it.
speaking as (
    select standing.*
    from standing
    left join outranked on standing.rule = outranked.rule and standing.subject = outranked.subject
    left join standing as ongoing
        on
            standing.ended_rule = ongoing.rule and standing.subject = ongoing.subject
            and ongoing.ended_rule is null
    where outranked.rule is null and ongoing.rule is null
),

twins as (
    select * from {{ ref('audit_lanewatch__case_twins') }}
),

-- A subject is a name, or two with a slash between them.
twin_notes as (
    select
        standing.subject,
        min(twins.note) as note
    from standing
    inner join twins on position('/' || twins.name || '/' in '/' || standing.subject || '/') > 0
    group by standing.subject
),

merged as (
    select
        speaking.rule,
        speaking.subject,
        replace({{ lanewatch.sorted_names('speaking.message') }}, '., ', '. ')
        || coalesce(' This coincides with ' || min(speaking.coincides_with) || '.', '')
        || coalesce(min(twin_notes.note), '') as message,
        {% for column in ['path', 'line', 'since_at', 'coincides_with', 'lane', 'ended_rule'] %}
            min(speaking.{{ column }}) as {{ column }},
        {% endfor %}
        max(speaking.evidence_count) as evidence_count
    from speaking
    left join twin_notes on speaking.subject = twin_notes.subject
    group by speaking.rule, speaking.subject
),

-- The finding that speaks for each total loss.
outages as (
    select
        merged.subject,
        min(merged.rule) as fault_rule
    from {{ ref('audit_lanewatch__all_faults') }} as faults
    left join precedence on faults.rule = precedence.rule
    inner join merged
        on faults.subject = merged.subject and merged.rule in (faults.rule, precedence.gives_way_to)
    where faults.is_total and merged.ended_rule is null
    group by merged.subject
),

{% set shared = ['evidence_count', 'path', 'line', 'since_at', 'coincides_with', 'lane'] %}
with_outages as (
    select
        rule,
        subject,
        message,
        {{ shared | join(', ') }},
        nullif(ended_rule, rule) as fault_rule
    from merged

    union all

    select
        'outage' as rule,
        merged.subject,
        {{ lanewatch.words('A total loss, still going on ({merged.rule}). {merged.message}') }}
            as message,
        {{ shared | join(', ') }},
        outages.fault_rule
    from merged
    inner join outages on merged.subject = outages.subject and merged.rule = outages.fault_rule
),

producers as (
    select
        *,
        row_number() over (partition by lane order by path, line) as place
    from {{ ref('stg_lanewatch__scan_sites') }}
    where kind = 'producer'
)

select
    found.rule,
    found.subject,
    found.message,
    found.evidence_count,
    coalesce(found.path, producers.path) as path,
    case when found.path is null then producers.line else found.line end as line,
    found.since_at,
    found.coincides_with,
    found.lane,
    coalesce(lanes.owner, {{ lanewatch.owner_of('found.subject', 'found.lane') }}) as owner,
    found.fault_rule
from with_outages as found
left join producers on found.lane = producers.lane and producers.place = 1
left join {{ ref('stg_lanewatch__lanes') }} as lanes on found.lane = lanes.lane
