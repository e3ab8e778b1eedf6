-- One row per lane or stack whose name differs from another only by letter case, and the words that
-- say so. They stay two names, since a program may mean two things by them.

{{ config(materialized=lanewatch.view_or_ephemeral()) }}

with names as (
    select
        'lanes' as kind,
        lane as name
    from {{ ref('int_lanewatch__lane_evidence') }}
    union
    select
        'lanes' as kind,
        lane as name
    from {{ ref('stg_lanewatch__required_lanes') }}
    union
    select
        'stacks' as kind,
        stack as name
    from {{ ref('int_lanewatch__stack_lane_terms') }}
    union
    select
        'stacks' as kind,
        stack as name
    from {{ ref('int_lanewatch__event_days') }}
)

select
    names.name,
    {{ lanewatch.words(
        ' The {names.kind} {names.name} and {others.name} differ only by letter case.'
    ) }} as note
from names
inner join names as others
    on names.kind = others.kind and lower(names.name) = lower(others.name)
where names.name <> others.name
