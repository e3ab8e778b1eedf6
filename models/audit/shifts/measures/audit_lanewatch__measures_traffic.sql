-- The measures of whether a source still saves, or, with no saves, whether memories still come.
-- Its writes are set against the one stream of traffic that goes with them, so that neither a shut
-- laptop nor a scheduler that runs on through a holiday makes a fault.

{{ config(materialized='ephemeral') }}

with saves as (
    select * from {{ ref('int_lanewatch__save_evidence') }}
),

unsaved as (
    select * from {{ ref('int_lanewatch__memory_links') }}
    where standing <> 'later' and install_id not in (select saves.install_id from saves)
),

activity as (
    {% for stream, source, version, at, rows in [
        ('turns', 'source', 'version', 'first_at', ref('int_lanewatch__turns')),
        ('saves', 'source', 'version', 'saved_at', 'saves'),
        ('memories', "'memories'", lanewatch.null_as('text'), 'created_at', 'unsaved'),
    ] %}
        select
            install_id,
            '{{ stream }}' as stream,
            {{ source }} as source,
            cast({{ at }} as date) as day,
            max({{ version }}) as version,
            count(*) as row_count,
            min({{ at }}) as first_at,
            max({{ at }}) as last_at
        from {{ rows }}
        group by install_id, {{ 'source,' if source == 'source' }} cast({{ at }} as date)
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- A day's worth of writes with no readable time may be the very ones that seem absent.
writers as (
    select
        install_id,
        stream,
        source,
        min(day) as first_day,
        max(day) as last_day
    from activity
    where stream <> 'turns'
    group by install_id, stream, source
    having
        {{ lanewatch.total('day is null', 'row_count') }}
        < avg(case when day is not null then row_count end)
),

-- The turns of the same name, else the stream whose days were most like the writer's own.
companions as (
    select
        writers.install_id,
        writers.stream,
        writers.source,
        writers.first_day,
        other.stream as other_stream,
        other.source as other_source,
        row_number() over (
            partition by writers.install_id, writers.source
            order by
                other.source = writers.source desc, other.stream = 'turns' desc,
                floor(
                    1e6 * sum(other.row_count * coalesce(own.row_count, 0))
                    / sqrt(sum(other.row_count * other.row_count)) + 0.37
                ) desc,
                other.source asc
        ) as place
    from writers
    inner join activity as other on writers.install_id = other.install_id
    left join activity as own
        on
            writers.install_id = own.install_id and writers.stream = own.stream
            and writers.source = own.source and other.day = own.day
    where
        other.day between writers.first_day and writers.last_day
        and (other.stream <> writers.stream or other.source <> writers.source)
    group by
        writers.install_id, writers.stream, writers.source, writers.first_day, other.stream,
        other.source
    having count(own.day) >= 3
),

days as (
    select
        activity.*,
        companions.stream as written,
        companions.source as writer,
        case
            when activity.stream = companions.stream and activity.source = companions.source then 0
            else activity.row_count
        end as traffic
    from companions
    inner join activity on companions.install_id = activity.install_id
    where
        companions.place = 1 and activity.day >= companions.first_day
        and (
            (activity.stream = companions.stream and activity.source = companions.source)
            or (
                activity.stream = companions.other_stream
                and activity.source = companions.other_source
            )
        )
),

summed as (
    select
        install_id,
        written,
        writer,
        max(version) as version,
        sum(row_count) as row_count,
        sum(traffic) as traffic,
        min(first_at) as first_at,
        max(last_at) as last_at
    from days
    group by install_id, written, writer, day
)

{% for written in ['saves', 'memories'] %}
    select {{ lanewatch.measure(
        'traffic_without_' ~ written, 'writer', 'row_count', 'traffic', has=['version']
    ) }}
    from summed
    where written = '{{ written }}'
    {{ 'union all' if not loop.last }}
{% endfor %}
