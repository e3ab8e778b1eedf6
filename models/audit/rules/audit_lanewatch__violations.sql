-- One row per checked rule and subject, before waivers.

with raised as (
    {% for topic in [
        'inputs', 'lanes', 'traces', 'receipts', 'stacks', 'coverage', 'captures', 'links',
        'future', 'shifts', 'standing',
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

-- One incident gives one finding: of two rules about one subject, the more specific one speaks.
precedence as (
    {{ lanewatch.literal_rows({'rule': 'text', 'gives_way_to': 'text'}, [
        ['lane_went_quiet', 'required_lane_missing'],
        ['lane_may_have_stopped', 'required_lane_missing'],
        ['lane_may_have_stopped', 'lane_went_quiet'],
        ['lane_differs_by_stack', 'required_lane_missing'],
        ['lane_size_shifted', 'lane_truncated'],
        ['lane_size_shifted', 'lane_went_empty'],
        ['memories_stopped', 'yield_dropped'],
        ['memories_stopped', 'facts_not_stored'],
    ]) }}
),

outranked as (
    select
        precedence.rule,
        standing.subject
    from standing
    inner join precedence on standing.rule = precedence.gives_way_to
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
)

select
    standing.rule,
    standing.subject,
    replace({{ lanewatch.sorted_names('standing.message') }}, '., ', '. ')
    || coalesce(' This coincides with ' || min(standing.coincides_with) || '.', '')
    || coalesce(min(twin_notes.note), '') as message,
    max(standing.evidence_count) as evidence_count,
    min(standing.path) as path,
    min(standing.line) as line,
    min(standing.since_at) as since_at,
    min(standing.coincides_with) as coincides_with
from standing
left join outranked on standing.rule = outranked.rule and standing.subject = outranked.subject
left join twin_notes on standing.subject = twin_notes.subject
where outranked.rule is null
group by standing.rule, standing.subject
