-- The findings about what is absent from a whole stack, or from a whole store.

with quiet_inputs as (
    select
        *,
        cast(last_at as date) as last_on,
        cast(floor(quiet_hours / 24 + 1e-7) as bigint) as quiet_days,
        cast(ceil(longest_pause - 1e-7) as bigint) as pause_hours,
        row_number() over (order by input in ('events', 'traces') desc, input desc) as place
    from {{ ref('audit_lanewatch__input_pauses') }}
    where is_quiet
)

select {{ lanewatch.finding(
    'lane_differs_by_stack', '{stack}/{lane}',
    '{lane} is on {seen_turns} of {common_turns} turns in {common_stack}, and on none of {turns} in {stack}.',
    evidence='turns', lane='lane', seen_at='last_seen_at'
) }}
from {{ ref('audit_lanewatch__stack_differences') }}
where is_lacking and place = 1

union all

select {{ lanewatch.finding(
    'store_went_quiet', '{input}',
    'Nothing was written to {input} in the {quiet_days|day|days} since {last_on}.'
    ~ ' The longest pause until then was {pause_hours|hour|hours}.',
    evidence='quiet_days', since_at='last_at'
) }}
from quiet_inputs
where place = 1 or input in ('events', 'traces')
