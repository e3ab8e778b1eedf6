-- The measures of lanes, in the columns of audit_lanewatch__measures.

{{ config(materialized='ephemeral') }}

with lane_days as (
    select * from {{ ref('audit_lanewatch__lane_days') }}
),

event_days as (
    select * from {{ ref('int_lanewatch__event_days') }}
    where lane is not null and day is not null and not is_later
),

absences as (
    select
        lane_days.*,
        'turns_without_lane' as measure
    from lane_days
    inner join {{ ref('audit_lanewatch__lane_habits') }} as habits
        on lane_days.series = habits.series
    where lane_days.is_from_carrier and coalesce(lane_days.day > habits.steady_after, true)

    union all

    select
        lane_days.*,
        'turns_without_required_lane' as measure
    from lane_days
    inner join {{ ref('int_lanewatch__stack_lane_terms') }} as terms
        on lane_days.stack = terms.stack and lane_days.lane = terms.lane
    where terms.is_required
),

measured as (
    select
        measure,
        install_id,
        stack,
        lane,
        day,
        case when is_silent then 1 else 0 end as part,
        version,
        model,
        turns as trials,
        turns - seen_turns as amount,
        first_at,
        last_at
    from absences

    {% for measure, trials, amount, relation in [
        ('empty_rows', 'sized_rows', 'contentless_rows', 'event_days'),
        ('failed_rows', 'row_count', 'failed_rows', 'event_days'),
        ('truncated_rows', 'row_count', 'truncated_rows', 'event_days'),
        ('chars_per_turn', 'filled_turns', 'log_chars', ref('int_lanewatch__budgeted_uses')),
    ] %}
        union all

        select
            '{{ measure }}' as measure,
            install_id,
            coalesce(stack, 'unknown') as stack,
            lane,
            day,
            0 as part,
            version,
            model,
            {{ trials }} as trials,
            coalesce({{ amount }}, 0) as amount,
            first_at,
            last_at
        from {{ relation }}
    {% endfor %}
)

select
    *,
    stack || '/' || lane as subject
from measured
