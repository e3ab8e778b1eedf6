-- One row per period in which a fault may have begun: what it is compared with, and from what level
-- on it would be a fault.

{# Spark would plan it anew for each use. #}
{{ config(materialized='table' if target.type == 'spark' else lanewatch.view_or_ephemeral()) }}

{% set is_clumpy = (
    'case when lane is not null and past_mean <= 0.3 and seen_clump > 3 then 1 else 0 end'
) %}

with periods as (
    select
        periods.*,
        {% for name in [
            'measure', 'install_id', 'stack', 'lane', 'slice_name', 'slice_value', 'slice_count',
            'fault', 'is_share', 'least_count', 'least_evidence', 'has_sound_siblings',
            'sibling_trials', 'sibling_amount', 'outage_count',
        ] %}
            series.{{ name }},
        {% endfor %}
        series.least_change / 100e0 as least_change,
        series.tolerated / 100e0 as tolerated,
        periods.amount / periods.trials as mean,
        periods.past_amount / nullif(periods.past_trials, 0) as past_mean,
        periods.past_trials >= 20 and periods.past_days >= case
            when not series.is_share then 5 when series.fault = 'silence' then 1 else 3
        end as has_past,
        case
            when series.measure = 'chars_per_row' and periods.trials >= 10
                then greatest(-0.5, least(0.5, coalesce(periods.jump, 0)))
        end as size_jump,
        -- A week with next to no bad trial shows that an earlier fault was mended, and is no habit.
        coalesce(
            series.is_share and periods.week_trials >= 100
            and periods.week_amount <= 0.025 * periods.week_trials
            and periods.past_amount / nullif(periods.past_trials, 0)
            > 0.01 + 3 * periods.week_amount / periods.week_trials,
            false
        ) as was_mended
    from {{ ref('audit_lanewatch__periods') }} as periods
    inner join {{ ref('audit_lanewatch__series') }} as series on periods.series = series.series
),

referenced as (
    select
        *,
        case
            when has_past and (was_mended or coalesce(past_mean <= tolerated, true)) then 'past'
            when tolerated is not null then 'limit'
            when place = 1 and has_sound_siblings then 'siblings'
        end as compared_with,
        -- Bad trials come in clumps: a session, a bad hour, a day. The baseline's days then differ
        -- more than chance would have them, and that ratio is how many trials count as one.
        -- Few days understate it.
        case
            when not is_share then 1
            else greatest(
                1,
                (past_mean_squares - past_amount * past_mean) * (1 + 3e0 / nullif(past_periods, 0))
                / nullif(past_mean * (1 - past_mean) * (past_periods - 1), 0)
            )
        end as seen_clump,
        -- However alike they were, a day's odds are taken to vary by half.
        case
            when fault = 'more' and has_past and not was_mended
                then 0.25 * past_mean * (1 - past_mean) * (1 + 3e0 / past_periods)
            else 0
        end as wobble
    from periods
),

based as (
    select
        *,
        case
            when compared_with = 'siblings' then sibling_trials
            when was_mended then week_trials
            else past_trials
        end as before_trials,
        case
            when compared_with = 'siblings' then sibling_amount
            when was_mended then week_amount
            else past_amount
        end as before_amount,
        case
            when compared_with = 'limit' then tolerated / 2
            when compared_with = 'siblings' then sibling_amount / sibling_trials
            when was_mended then week_amount / week_trials
            else past_mean
        end as usual,
        case when was_mended then week_from else past_from end as baseline_from,
        case when was_mended then 1 else seen_clump end as past_clump,
        -- Where another common lane comes in clumps, this one may, even if it has not yet.
        (was_mended or seen_clump <= 3)
        and sum(days * {{ is_clumpy }}) over that_day <= {{ is_clumpy }} as is_even,
        -- Where a lane is in use for days on end and then rests as long, any may be about to.
        bool_or(
            lane is not null and not was_mended
            and least(past_rests, past_days - past_rests) >= 3 * (past_rest_starts + 1)
        ) over that_day as has_long_rests,
        -- When most lanes change size at once, some up and some down, the work has changed.
        count(size_jump) over stack_day >= 5
        and (avg(abs(size_jump)) over stack_day) - abs(avg(size_jump) over stack_day) / 2 >= 0.17
            as did_work_change
    from referenced
    window
        stack_day as (partition by install_id, stack, slice_name, slice_value, day),
        that_day as (partition by install_id, stack, slice_name, slice_value, day, measure)
),

-- A share must also have three times its odds, which a day's wobble does not give it.
levelled as (
    select
        *,
        case
            when compared_with = 'limit' then tolerated
            when compared_with = 'siblings' then usual + 0.95 * (1 - usual)
            when is_share
                then greatest(usual + least_change * (1 - usual), 3 * usual / (1 + 2 * usual))
            else usual + sign(mean - usual) * ln(1 + least_change)
        end as faulty,
        case when is_share or mean > usual then 1 else -1 end as direction,
        bool_or(did_work_change) over (
            partition by series order by place rows between 2 preceding and 1 following
        ) as is_other_work
    from based
    where compared_with is not null and (usual < 1 or not is_share)
),

-- The line lies halfway. A fault begins where a period crosses it, and lasts while periods do.
lined as (
    select
        *,
        (usual + faulty) / 2 + 1e-6 as line,
        -- Until it has been in use for a while, a lane may be one that a single task needed.
        fault = 'silence' and compared_with = 'past' and usual > 0.15
        and past_days - past_rests < 8 as is_too_new
    from levelled
)

select * from lined
where
    direction * (mean - line) > 0
    and fault <> case when direction = 1 then 'shrinks' else 'grows' end
    and (compared_with <> 'limit' or coalesce(previous_mean < line, true))
    -- That is no fault, and only a whole topic gets a note.
    and not (is_too_new and slice_name <> '')
