-- One row per input with rows on three days or more: has it been quiet for too long, to go by its
-- own rhythm?

with parts as (
    select * from {{ ref('int_lanewatch__turn_parts') }}
),

-- Traces stand for the log where there is none.
writes as (
    select
        case
            when is_traced and not (select bool_and(other.is_traced) from parts as other)
                then 'traces'
            else 'events'
        end as input,
        last_at as written_at
    from parts

    union all

    select
        'saves' as input,
        greatest(saved_at, read_at) as written_at
    from {{ ref('int_lanewatch__save_evidence') }}

    union all

    select
        'memories' as input,
        created_at as written_at
    from {{ ref('int_lanewatch__memory_links') }}
),

hours as (
    select
        input,
        max(written_at) as last_at,
        {{ lanewatch.epoch_seconds('max(written_at)') }} / 3600 as hour
    from writes
    where written_at <= {{ lanewatch.as_of() }} and not {{ lanewatch.is_future('written_at') }}
    group by input, floor({{ lanewatch.epoch_seconds('written_at') }} / 3600)
),

pauses as (
    select
        *,
        hour - lag(hour) over (partition by input order by last_at) as pause,
        hour > max(hour) over (partition by input) - 24 * 14 as is_in_last_fortnight
    from hours
),

inputs as (
    select
        input,
        count(distinct cast(last_at as date)) as days_with_rows,
        max(last_at) as last_at,
        max(pause) as longest_pause,
        max(case when is_in_last_fortnight then pause end) as recent_pause,
        avg(case when is_in_last_fortnight then pause end) as mean_pause,
        {{ lanewatch.epoch_seconds(lanewatch.as_of()) }} / 3600 - max(hour) as quiet_hours
    from pauses
    group by input
),

-- What writes through the night, or by the clock, is a machine. People take holidays.
timed as (
    select
        *,
        quiet_hours > case
            when days_with_rows >= 7 and recent_pause <= greatest(6, 1.1 * mean_pause)
                then greatest(24, 4 * recent_pause)
            else greatest(15 * 24 - 1e-6, longest_pause)
        end as is_overdue
    from inputs
)

select
    timed.*,
    case
        when not timed.is_overdue then false
        -- A day's worth of rows that cannot be read may be the very ones that seem absent.
        when health.recent_unreadable_rows * timed.days_with_rows >= health.row_count then false
        -- Saves or memories that stop beside other traffic have rules of their own.
        else
            timed.input in ('events', 'traces')
            or min(timed.quiet_hours) over () > timed.quiet_hours / 2
    end as is_quiet
from timed
left join {{ ref('lanewatch', 'source_health') }} as health on timed.input = health.input
where timed.days_with_rows >= 3
