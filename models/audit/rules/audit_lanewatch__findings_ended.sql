-- The findings about faults that ended in the alert window.

-- Two rules can show one fault, which has ended only if it has for both, in every install.
with faults as (
    select
        *,
        case rule
            when 'lane_went_quiet' then 'required_lane_missing'
            when 'system_prompt_lost' then 'required_lane_missing'
            when 'memories_stopped' then 'yield_dropped'
            else rule
        end as first_rule
    from {{ ref('audit_lanewatch__all_faults') }}
    where coalesce(cleared_at > {{ lanewatch.window_start('alert') }}, true)
),

ranked as (
    select
        *,
        row_number() over (
            partition by first_rule, subject
            order by
                cleared_at is null desc, rule = first_rule desc,
                rule = 'lane_went_quiet' asc, until_at desc, trials desc, install_id asc,
                measure asc, slice_value asc nulls first
        ) as place
    from faults
),

ended as (
    select
        *,
        cast(since_at as date) as since_on,
        cast(until_at as date) as until_on,
        {{ lanewatch.from_source('subject') }} as from_source,
        case when rule = 'facts_not_stored' then 'lost memories' else 'gave no memory' end as loss,
        coalesce(' where ' || slice_name || ' is ' || slice_value, '') as in_slice,
        case
            when measure like '%turn%' then 'turns'
            when measure like '%save%' then 'saves'
            when measure like '%calls' then 'calls'
            when measure like '%memories%' then 'memories'
            else 'rows'
        end as trial_name
    from ranked
    where place = 1 and cleared_at is not null
)

select {{ lanewatch.finding(
    'fault_ended', '{subject}',
    'The fault behind {rule} has ended. It lasted from {since_on} to {until_on}{in_slice}.'
    ~ ' Good {trial_name} since: {good_trials}.',
    evidence='good_trials', lane='lane', seen_at='until_at', since_at='since_at', ended_rule='rule'
) }}
from ended

union all

select {{ lanewatch.finding(
    '{rule}', '{subject}',
    'From {since_on} to {until_on}, {bad_trials} of {trials} saves{from_source}{in_slice} {loss}.'
    ~ ' The fault has ended, but those saves are still lost.',
    evidence='bad_trials', since_at='since_at', ended_rule='rule'
) }}
from ended
where rule in ('yield_dropped', 'memories_stopped', 'facts_not_stored') and trial_name = 'saves'
