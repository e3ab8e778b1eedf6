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

union all

select
    lane as name,
    {{ lanewatch.words(
        'In seeds/budget_units.csv, the unit of {lane} is not chars or tokens.'
    ) }} as fault
from {{ ref('stg_lanewatch__budget_units') }}
where unit not in ('chars', 'tokens')

union all

select
    lane as name,
    {{ lanewatch.words(
        'In seeds/retired_lanes.csv, retired_on of {lane} is not a date such as 2026-08-30.'
    ) }} as fault
from {{ ref('stg_lanewatch__retired_lanes') }}
where retired_on is null

union all

select
    source as name,
    {{ lanewatch.words(
        'In seeds/entry_paths.csv, the rows of {source} contradict each other.'
    ) }} as fault
from {{ ref('stg_lanewatch__entry_paths') }}
where is_contradictory

union all

select
    source as name,
    {{ lanewatch.words(
        'In seeds/entry_paths.csv, writes_receipts of {source} is not true or false.'
    ) }} as fault
from {{ ref('stg_lanewatch__entry_paths') }}
where is_unreadable

union all

select
    key as name,
    {{ lanewatch.words(
        'In seeds/provenance_cuts.csv, cut_at of {key} is not a time such as 2026-08-18 03:59:20.'
    ) }} as fault
from {{ ref('stg_lanewatch__provenance_cuts') }}
where is_unreadable

union all

select
    key as name,
    {{ lanewatch.words(
        'In seeds/provenance_cuts.csv, {key} is not memory_source, receipt_lanes or receipt_turn.'
    ) }} as fault
from {{ ref('stg_lanewatch__provenance_cuts') }}
where key not in ('memory_source', 'receipt_lanes', 'receipt_turn')

union all

select
    waiver as name,
    {{ lanewatch.words(
        'In seeds/waivers.csv, '
        ~ '{waiver} needs a rule, a subject and, if it expires, a date such as 2026-08-30.'
    ) }} as fault
from {{ ref('stg_lanewatch__waivers') }}
where standing = 'unreadable'

union all

select
    coalesce(stack, lane) as name,
    'In seeds/required_lanes.csv, a row needs both a stack and a lane.' as fault
from {{ ref('stg_lanewatch__required_lanes') }}
where not is_whole
