-- The measures of the log itself: the turns of each source that lack their start, their end or all
-- of their rows, or rows that their receipt lists.

{{ config(enabled=lanewatch.has_input('log'), materialized='ephemeral') }}

with turns as (
    select * from {{ ref('int_lanewatch__turns') }}
    where last_at <= {{ lanewatch.settled_at() }}
),

gaps as (
    select
        coalesce(install_id, '') as install_id,
        turn_id,
        lane,
        turn_at,
        {{ lanewatch.add_minutes(
            'max(turn_at) over (partition by install_id)', -1440 * lanewatch.setting('alert_days')
        ) }} as lately
    from {{ ref('lanewatch', 'receipt_log_gaps') }}
    where direction = 'receipt_only' and not is_declared
),

logs as (
    select distinct
        install_id,
        lately
    from gaps
),

lanes_with_gaps as (
    select distinct
        install_id,
        lane
    from gaps
    where turn_at > lately
),

-- A gap in one lane is that lane's fault. Gaps in the lanes of nearly all rows are the log's.
logs_with_gaps as (
    select logged.install_id
    from {{ ref('int_lanewatch__event_days') }} as logged
    inner join logs on logged.install_id = logs.install_id
    left join lanes_with_gaps as gapped
        on logged.install_id = gapped.install_id and logged.lane = gapped.lane
    where logged.lane is not null and logged.last_at > logs.lately and not logged.is_later
    group by logged.install_id
    having
        count(distinct gapped.lane) >= 2
        and {{ lanewatch.total('gapped.lane is not null', 'logged.row_count') }}
        >= 0.8 * sum(logged.row_count)
),

turns_with_gaps as (
    select distinct
        gaps.install_id,
        gaps.turn_id
    from gaps
    inner join logs_with_gaps on gaps.install_id = logs_with_gaps.install_id
),

-- A receipt names no source. A turn that left nothing else is put down to the likeliest one.
sources as (
    select
        install_id,
        source,
        row_number() over (
            partition by install_id
            order by bool_or(expects_receipt) desc, count(*) desc, source asc
        ) as place
    from turns
    group by install_id, source
),

judged as (
    select
        turns.install_id,
        turns.source,
        turns.version,
        turns.model,
        turns.first_at as turn_at,
        turns.log_state = 'no_start' or gapped.turn_id is not null as has_lost_rows,
        turns.log_state = 'unfinished' as is_unfinished
    from turns
    left join turns_with_gaps as gapped
        on turns.install_id = gapped.install_id and turns.turn_id = gapped.turn_id

    union all

    select
        sources.install_id,
        sources.source,
        {{ lanewatch.null_as('text') }} as version,
        {{ lanewatch.null_as('text') }} as model,
        receipts.turn_at,
        true as has_lost_rows,
        false as is_unfinished
    from {{ ref('lanewatch', 'turn_reconciliation') }} as receipts
    inner join sources on coalesce(receipts.install_id, '') = sources.install_id
    where
        receipts.reason = 'no_events' and receipts.turn_at <= {{ lanewatch.settled_at() }}
        and sources.place = 1
),

days as (
    select
        install_id,
        source,
        version,
        model,
        count(*) as turns,
        {{ lanewatch.total('has_lost_rows') }} as lossy_turns,
        {{ lanewatch.total('has_lost_rows or is_unfinished') }} as damaged_turns,
        min(turn_at) as first_at,
        max(turn_at) as last_at,
        bool_or(bool_or(not (has_lost_rows or is_unfinished)))
            over (partition by install_id, source) as has_whole_turns
    from judged
    group by install_id, source, version, model, cast(turn_at as date)
)

select {{ lanewatch.measure(
    'damaged_turns', 'source', 'turns', 'damaged_turns', has=['version', 'model']
) }}
from days

union all

-- A turn with no end may have been cancelled, so only the other losses count from the first day.
-- A source that never has a whole turn writes another kind of log.
select {{ lanewatch.measure(
    'turns_with_lost_rows', 'source', 'turns', 'lossy_turns', has=['version', 'model']
) }}
from days
where has_whole_turns
