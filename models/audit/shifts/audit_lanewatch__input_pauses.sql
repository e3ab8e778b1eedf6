-- One row per input with rows on three days or more: has it gone quiet for longer than ever before?

with writes as (
    select
        'events' as input,
        last_at as written_at
    from {{ ref('int_lanewatch__event_days') }}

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

days as (
    select
        input,
        max(written_at) as last_at,
        {{ lanewatch.epoch_seconds('max(written_at)') }} / 86400 as day_number
    from writes
    where written_at <= {{ lanewatch.as_of() }} and not {{ lanewatch.is_future('written_at') }}
    group by input, cast(written_at as date)
),

pauses as (
    select
        *,
        day_number - lag(day_number) over (partition by input order by last_at) as pause
    from days
),

inputs as (
    select
        input,
        count(*) as days_with_rows,
        max(last_at) as last_at,
        cast(floor(max(pause) + 1e-7) as bigint) as longest_pause,
        cast(floor(
            {{ lanewatch.epoch_seconds(lanewatch.as_of()) }} / 86400 - max(day_number) + 1e-7
        ) as bigint) as quiet_days
    from pauses
    group by input
),

judged as (
    select
        inputs.*,
        case
            when inputs.quiet_days <= greatest(14, inputs.longest_pause) then false
            -- A day's worth of rows that cannot be read may be the very ones that seem absent.
            when health.recent_unreadable_rows * inputs.days_with_rows >= health.row_count
                then false
            when inputs.input = 'events' then true
            -- Saves or memories that stop beside other traffic have rules of their own.
            else min(inputs.quiet_days) over () > 14
        end as is_quiet
    from inputs
    inner join {{ ref('lanewatch', 'source_health') }} as health on inputs.input = health.input
)

select * from judged
where days_with_rows >= 3
