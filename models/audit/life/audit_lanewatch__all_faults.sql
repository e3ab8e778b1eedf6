-- One row per fault, open or ended: those that the detector found, and the breaches of
-- declarations. `cleared_at` is NULL until good trials have shown the end.

{{ config(materialized=lanewatch.view_or_ephemeral()) }}

select
    rule,
    subject,
    install_id,
    measure,
    stack,
    lane,
    slice_name,
    slice_value,
    since_at,
    until_at,
    cleared_at,
    bad_after as bad_trials,
    count_after as trials,
    good_since as good_trials,
    is_total
from {{ ref('audit_lanewatch__faults') }}
where rule not in ('required_lane_missing', 'lane_may_have_stopped')

union all

select
    rule,
    subject,
    install_id,
    'breached_turns' as measure,
    stack,
    lane,
    {{ lanewatch.null_as('text') }} as slice_name,
    {{ lanewatch.null_as('text') }} as slice_value,
    since_at,
    last_bad_at as until_at,
    case
        when was_open and ended_at is not null then {{ lanewatch.as_of() }} else ended_at
    end as cleared_at,
    bad_turns as bad_trials,
    turns as trials,
    good_turns as good_trials,
    false as is_total
from {{ ref('audit_lanewatch__breaches') }}
