-- The log in a few thousand rows: one per install, day, source, stack, kind, lane and window.
-- Undated rows count as in a window unless a later row of the store is known to lie before it.
-- If rows name lanes and none is an injection, the mapping lacks the store's word for one.

{% set windows = ['liveness', 'stack', 'alert'] %}

with events as (
    select
        *,
        cast(occurred_at as date) as day,
        {% for name in windows %}
            occurred_at > {{ lanewatch.window_start(name) }} as in_{{ name }},
        {% endfor %}
        case
            when occurred_at is null then {{ lanewatch.is_ambiguous_date('time_text') }}
        end as is_date_ambiguous
    from {{ ref('int_lanewatch__attributed_events') }}
),

days as (
    select
        install_id,
        day,
        source,
        stack,
        kind,
        event_type,
        lane,
        {% for name in windows %}
            in_{{ name }},
        {% endfor %}
        count(*) as row_count,
        {{ lanewatch.total('chars = 0') }} as empty_rows,
        {{ lanewatch.total('is_failed') }} as failed_rows,
        {{ lanewatch.total('is_lane_unknown') }} as unknown_lane_rows,
        {{ lanewatch.total('names_lane_in_other_kind') }} as other_kind_rows,
        {{ lanewatch.total('has_bad_value or is_lane_unknown or day is null') }} as unreadable_rows,
        {{ lanewatch.total('is_date_ambiguous') }} as ambiguous_rows,
        min(occurred_at) as first_at,
        max(occurred_at) as last_at,
        max(event_number) as last_number,
        is_later
    from events
    group by
        install_id, day, source, stack, kind, event_type, lane, is_later,
        in_liveness, in_stack, in_alert
),

edges as (
    select
        {% for name in windows %}
            max(case when not in_{{ name }} then last_number end) as before_{{ name }},
        {% endfor %}
        bool_or(event_type = 'inject') as has_injections,
        install_id
    from days
    group by install_id
)

select
    days.install_id,
    days.day,
    days.source,
    days.stack,
    days.kind,
    days.event_type,
    days.lane,
    days.is_later,
    {% for name in windows %}
        coalesce(days.in_{{ name }}, days.last_number > edges.before_{{ name }}, true)
            as in_{{ name }},
    {% endfor %}
    days.row_count,
    days.empty_rows,
    days.failed_rows,
    days.unknown_lane_rows,
    case when edges.has_injections then 0 else days.other_kind_rows end as unmapped_rows,
    days.unreadable_rows,
    days.ambiguous_rows,
    days.first_at,
    days.last_at
from days
inner join edges on days.install_id = edges.install_id
