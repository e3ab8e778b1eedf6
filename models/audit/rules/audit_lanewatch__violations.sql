-- One row per checked rule and subject, before waivers.

with raised as (
    {% for topic in ['inputs', 'lanes', 'receipts', 'stacks', 'coverage', 'captures', 'links', 'future', 'silence'] %}
        select * from {{ ref('audit_lanewatch__findings_' ~ topic) }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

rules as (
    select * from {{ ref('audit_lanewatch__rules') }}
),

retired as (
    select * from {{ ref('stg_lanewatch__retired_lanes') }}
)

select
    raised.rule,
    raised.subject,
    replace({{ lanewatch.sorted_names('raised.message') }}, '., ', '. ')
    || coalesce(' This coincides with ' || min(raised.coincides_with) || '.', '') as message,
    max(raised.evidence_count) as evidence_count,
    min(raised.path) as path,
    min(raised.line) as line,
    min(raised.since_at) as since_at,
    min(raised.coincides_with) as coincides_with
from raised
inner join rules on raised.rule = rules.rule
left join retired on raised.lane = retired.lane
where rules.is_checked and coalesce(cast(raised.seen_at as date) > retired.retired_on, true)
group by raised.rule, raised.subject
