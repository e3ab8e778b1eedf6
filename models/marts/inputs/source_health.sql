-- One row per input: was it found, how much does it hold, and how much of that can be read?

{% set alert_start = lanewatch.window_start('alert') %}

with batches as (
    select
        'events' as input,
        row_count,
        unreadable_rows,
        ambiguous_rows,
        last_at as newest_at,
        in_alert as is_recent
    from {{ ref('int_lanewatch__event_days') }}
    where not is_later

    union all

    select
        'receipts' as input,
        receipt_count as row_count,
        unreadable_rows,
        ambiguous_rows,
        last_at as newest_at,
        coalesce(last_at > {{ alert_start }}, true) as is_recent
    from {{ ref('int_lanewatch__turn_receipts') }}

    {% for input, time, ambiguous in [
        ('saves', 'saved_at', 'is_date_ambiguous'),
        ('memories', 'created_at', 'is_date_ambiguous'),
        ('extractions', 'changed_at', 'false'),
    ] %}
        union all

        select
            '{{ input }}' as input,
            1 as row_count,
            case when is_unreadable then 1 else 0 end as unreadable_rows,
            case when {{ ambiguous }} then 1 else 0 end as ambiguous_rows,
            {{ time }} as newest_at,
            coalesce({{ time }} > {{ alert_start }}, true) as is_recent
        from {{ ref('stg_lanewatch__' ~ input) }}
        where coalesce({{ time }} <= {{ lanewatch.as_of() }}, true)
    {% endfor %}

    union all

    select
        'memory_writes' as input,
        1 as row_count,
        case when created_at is null then 1 else 0 end as unreadable_rows,
        0 as ambiguous_rows,
        created_at as newest_at,
        coalesce(created_at > {{ alert_start }}, true) as is_recent
    from {{ ref('stg_lanewatch__memory_writes') }}
    where coalesce(created_at <= {{ lanewatch.as_of() }}, true)

    union all

    select
        'messages' as input,
        row_count,
        unreadable_rows,
        0 as ambiguous_rows,
        {{ lanewatch.null_as('timestamp') }} as newest_at,
        true as is_recent
    from {{ ref('int_lanewatch__save_messages') }}

    union all

    select
        'watermark' as input,
        1 as row_count,
        case when last_scanned is null then 1 else 0 end as unreadable_rows,
        0 as ambiguous_rows,
        {{ lanewatch.null_as('timestamp') }} as newest_at,
        true as is_recent
    from {{ ref('stg_lanewatch__watermarks') }}

    union all

    select * from {{ ref('stg_lanewatch__trace_health') }}
),

-- Of several stores of spans, one that is missing speaks for all.
inputs as (
    select
        input,
        max(status) as status,
        {{ lanewatch.sorted_names('store') }} as store,
        {{ lanewatch.sorted_names('location') }} as location,
        max(missing_columns) as missing_columns
    from {{ ref('stg_lanewatch__inputs') }}
    group by input
),

totals as (
    select
        inputs.input,
        inputs.status as found,
        inputs.store,
        inputs.location,
        inputs.missing_columns,
        {{ lanewatch.total('true', 'batches.row_count') }} as row_count,
        {{ lanewatch.total('true', 'batches.unreadable_rows') }} as unreadable_rows,
        {{ lanewatch.total('batches.is_recent', 'batches.unreadable_rows') }}
            as recent_unreadable_rows,
        {{ lanewatch.total('true', 'batches.ambiguous_rows') }} as ambiguous_dates,
        max(batches.newest_at) as newest_at
    from inputs
    left join batches on inputs.input = batches.input
    group by inputs.input, inputs.status, inputs.store, inputs.location, inputs.missing_columns
)

select
    input,
    case
        when found = 'not_configured' then 'not_configured'
        when found <> 'loaded' then 'missing'
        when row_count = 0 then 'empty'
        else 'ok'
    end as status,
    case when found = 'loaded' then row_count end as row_count,
    case when found = 'loaded' then unreadable_rows end as unreadable_rows,
    newest_at,
    case when found = 'loaded' then recent_unreadable_rows end as recent_unreadable_rows,
    case when found = 'loaded' then ambiguous_dates end as ambiguous_dates,
    nullif(missing_columns, '') as missing_columns,
    location,
    store
from totals
