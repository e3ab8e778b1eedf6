-- One row per fault in a declaration or a hand-kept seed.

with lanes as (
    select * from {{ ref('stg_lanewatch__lanes') }}
),

conventions as (
    select count(budget) > 0 and count(trust) > 0 as uses_budgets_and_trust from lanes
)

{% for noun, model in [('lane', 'lanes'), ('stack', 'stacks'), ('process', 'processes')] %}
    select
        {{ noun }} as name,
        {{ lanewatch.words('The ' ~ noun ~ ' {' ~ noun ~ '} is declared {declarations} times.') }}
            as fault
    from {{ ref('stg_lanewatch__' ~ model) }}
    where declarations > 1

    union all
{% endfor %}

select
    lane as name,
    {{ lanewatch.words('{lane} has emits = {emits}, which is not log, receipt or none.') }} as fault
from lanes
where emits not in ('log', 'receipt', 'none')

{% for field in ['budget', 'trust'] %}
    union all

    select
        lanes.lane as name,
        {{ lanewatch.words('{lanes.lane} has no ' ~ field ~ ', though other lanes have one.') }}
            as fault
    from lanes
    cross join conventions
    where conventions.uses_budgets_and_trust and lanes.{{ field }} is null
{% endfor %}

{% for seed, name, condition, fault in [
    ('budget_units', 'lane', "unit not in ('chars', 'tokens')", 'the unit of {lane} is not chars or tokens'),
    ('retired_lanes', 'lane', 'retired_on is null', 'retired_on of {lane} is not a date such as 2026-08-30'),
    ('entry_paths', 'source', 'is_contradictory', 'the rows of {source} contradict each other'),
    ('entry_paths', 'source', 'is_unreadable', 'writes_receipts of {source} is not true or false'),
    ('provenance_cuts', 'key', 'is_unreadable', 'cut_at of {key} is not a time such as 2026-08-18 03:59:20'),
    (
        'provenance_cuts', 'key', "key not in ('memory_source', 'receipt_lanes', 'receipt_turn')",
        '{key} is not memory_source, receipt_lanes or receipt_turn'
    ),
    (
        'waivers', 'waiver', "standing = 'unreadable'",
        '{waiver} needs a rule, a subject and, if it expires, a date such as 2026-08-30'
    ),
] %}
    union all

    select
        {{ name }} as name,
        {{ lanewatch.words('In seeds/' ~ seed ~ '.csv, ' ~ fault ~ '.') }} as fault
    from {{ ref('stg_lanewatch__' ~ seed) }}
    where {{ condition }}
{% endfor %}

union all

select
    coalesce(stack, lane) as name,
    'In seeds/required_lanes.csv, a row needs both a stack and a lane.' as fault
from ({{ lanewatch.seed_rows('required_lanes') }}) as required
where (stack is null) <> (lane is null)
