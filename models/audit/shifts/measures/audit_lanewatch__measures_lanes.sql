-- The measures of lanes, in the columns of audit_lanewatch__measures.

{{ config(materialized='ephemeral') }}

with lane_days as (
    select * from {{ ref('audit_lanewatch__lane_days') }}
),

event_days as (
    select * from {{ ref('int_lanewatch__event_days') }}
    where lane is not null and day is not null and not is_later
),

measured as (
    select
        'turns_without_lane' as measure,
        install_id,
        stack,
        lane,
        day,
        case when is_silent then 1 else 0 end as part,
        version,
        model,
        turns as trials,
        turns - seen_turns as amount,
        turns - seen_turns as squares,
        first_at,
        last_at
    from lane_days
    inner join {{ ref('audit_lanewatch__lane_habits') }} using (install_id, stack, lane)
    where is_from_carrier and coalesce(day >= steady_since, true)

    union all

    select
        'turns_without_required_lane' as measure,
        install_id,
        stack,
        lane,
        day,
        case when is_silent then 1 else 0 end as part,
        version,
        model,
        turns as trials,
        turns - seen_turns as amount,
        turns - seen_turns as squares,
        first_at,
        last_at
    from lane_days
    inner join {{ ref('int_lanewatch__stack_lane_terms') }} using (stack, lane)
    where is_required

    {% for measure, trials, amount in [
        ('empty_rows', 'sized_rows', 'contentless_rows'),
        ('failed_rows', 'row_count', 'failed_rows'),
        ('truncated_rows', 'row_count', 'truncated_rows'),
    ] %}
        union all

        select
            '{{ measure }}' as measure,
            install_id,
            stack,
            lane,
            day,
            0 as part,
            version,
            model,
            {{ trials }} as trials,
            {{ amount }} as amount,
            {{ amount }} as squares,
            first_at,
            last_at
        from event_days
        where {{ amount }} is not null
    {% endfor %}

    union all

    select
        'chars_per_turn' as measure,
        install_id,
        stack,
        lane,
        day,
        0 as part,
        version,
        model,
        filled_turns as trials,
        log_chars as amount,
        log_chars_squared as squares,
        first_at,
        last_at
    from {{ ref('int_lanewatch__budgeted_uses') }}
)

select
    *,
    coalesce(stack, 'unknown') || '/' || lane as subject
from measured
