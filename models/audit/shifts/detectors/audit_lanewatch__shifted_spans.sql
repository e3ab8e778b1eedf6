-- One row per series that has shifted: the span with the most evidence, and the rule that it
-- raises.

with verdicts as (
    select * from {{ ref('audit_lanewatch__share_detector') }}
    union all
    select * from {{ ref('audit_lanewatch__size_detector') }}
),

joined as (
    select
        spans.*,
        verdicts.evidence,
        verdicts.is_shift,
        habits.silent_turns,
        habits.earlier_turns,
        habits.rests_often,
        habits.days_to_wait,
        coalesce(habits.last_seen_at, spans.previous_at) as last_good_at
    from {{ ref('audit_lanewatch__spans') }} as spans
    left join verdicts on spans.series = verdicts.series and spans.age = verdicts.age
    left join {{ ref('audit_lanewatch__lane_habits') }} as habits on spans.series = habits.series
),

judged as (
    select
        *,
        case
            when detector = 'fault' then rule
            when measure <> 'turns_without_lane' then case when is_shift then rule end
            -- A lane may only be resting.
            when silent_turns < 50 or earlier_turns < 50 or after_trials < least_count then null
            when is_shift and after_days >= days_to_wait then rule
            when is_shift and before_days > 1 then 'lane_may_have_stopped'
            when before_mean <= 0.5 and not rests_often then 'lane_may_have_stopped'
        end as raised_rule
    from joined
),

ranked as (
    select
        *,
        row_number() over (
            partition by series order by floor(coalesce(evidence, 0) * 1e3 + 0.37) desc, age asc
        ) as place
    from judged
    where raised_rule is not null
)

select * from ranked
where place = 1
