-- One row per declared lane. A name that is declared twice keeps one row, and says how often.
-- Where the user declared no lane, each lane of the traces counts as declared.

{% set of_presets = lanewatch.preset_part('seeds').get('lanes', []) | map(attribute='lane') %}

with declared as (
    {{ lanewatch.seed_rows('lanes') }}
),

traced as (
    select lane from {{ ref('stg_lanewatch__trace_calls') }}
    union
    select lane from {{ ref('stg_lanewatch__trace_offers') }}
    where is_offered or lacks_span or is_unavailable or is_declared
    union
    select system_lane as lane from {{ ref('stg_lanewatch__trace_turns') }}
    where has_system
),

preset_lanes as (
    {{ lanewatch.literal_rows({'lane': 'text'}, of_presets | batch(1) | list) }}
),

units as (
    select * from {{ ref('stg_lanewatch__budget_units') }}
),

merged as (
    select
        lane,
        min(coalesce(lower(emits), 'log')) as emits,
        min(budget) as budget,
        min(trust) as trust,
        min(injector) as injector,
        min(owner) as owner,
        count(*) as declarations
    from declared
    where lane is not null
    group by lane

    union all

    select
        lane,
        'log' as emits,
        {{ lanewatch.null_as('text') }} as budget,
        {{ lanewatch.null_as('text') }} as trust,
        {{ lanewatch.null_as('text') }} as injector,
        {{ lanewatch.null_as('text') }} as owner,
        0 as declarations
    from traced
    where
        not exists (
            select 1 from declared
            left join preset_lanes on declared.lane = preset_lanes.lane
            where preset_lanes.lane is null
        )
        and not exists (
            select 1 from declared
            where declared.lane = traced.lane
        )
)

select
    merged.lane,
    merged.emits,
    merged.budget,
    merged.trust,
    merged.injector,
    merged.owner,
    merged.declarations,
    -- A budget such as `uncapped` sets no limit, and nor does one in an unknown unit.
    case
        when coalesce(units.unit, 'chars') in ('chars', 'tokens')
            then {{ lanewatch.try_integer('merged.budget') }}
    end as budget_limit,
    coalesce(units.unit, 'chars') as unit,
    case when units.unit = 'tokens' then {{ lanewatch.chars_per_token() }} else 1 end
        as chars_per_unit
from merged
left join units on merged.lane = units.lane
