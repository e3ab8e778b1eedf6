-- One row per series that has shifted: the span with the most evidence, and the rule that it raises.

with verdicts as (
    select * from {{ ref('audit_lanewatch__share_detector') }}
    union all
    select * from {{ ref('audit_lanewatch__size_detector') }}
),

habits as (
    select
        'turns_without_lane/' || install_id || '/' || stack || '/' || lane as series,
        last_seen_at,
        silent_turns,
        earlier_turns,
        days_to_wait
    from {{ ref('audit_lanewatch__lane_habits') }}
),

judged as (
    select
        spans.*,
        evidence,
        coalesce(last_seen_at, previous_at) as last_good_at,
        case
            when detector = 'fault' then rule
            when measure <> 'turns_without_lane' then case when is_shift then rule end
            when silent_turns < 50 or earlier_turns < 50 or after_trials < least_count then null
            when is_shift and after_days >= days_to_wait then rule
            when before_mean <= 0.5 or (is_shift and before_days > 1) then 'lane_may_have_stopped'
        end as raised_rule
    from {{ ref('audit_lanewatch__spans') }} as spans
    left join verdicts using (series, age)
    left join habits using (series)
    -- A fault counts for as long as it is recent.
    where detector <> 'fault' or series in (
        select periods.series from {{ ref('audit_lanewatch__periods') }} as periods
        where periods.amount > 0 and periods.last_at > {{ lanewatch.window_start('alert') }}
    )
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
