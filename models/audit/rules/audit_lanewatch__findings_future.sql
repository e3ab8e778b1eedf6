-- The finding about rows that are dated after the present, whatever the clock of the audit.

with dated as (
    select
        'events' as input,
        last_at as dated_at,
        row_count
    from {{ ref('int_lanewatch__event_days') }}

    union all

    select
        input,
        dated_at,
        1 as row_count
    from {{ ref('stg_lanewatch__later_rows') }}

    union all

    select
        'memories' as input,
        created_at as dated_at,
        1 as row_count
    from {{ ref('int_lanewatch__memory_links') }}

    union all

    select
        'extractions' as input,
        changed_at as dated_at,
        1 as row_count
    from {{ ref('stg_lanewatch__extractions') }}
),

future as (
    select
        input,
        cast(sum(row_count) as bigint) as row_count,
        substr({{ lanewatch.to_text('max(dated_at)') }}, 1, 16) as latest
    from dated
    where {{ lanewatch.is_future('dated_at') }}
    group by input
)

select {{ lanewatch.finding(
    'future_rows', '{input}',
    'Rows of {input} are dated in the future, as late as {latest} UTC. They are left out until then.',
    evidence='row_count'
) }}
from future
