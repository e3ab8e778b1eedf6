-- One row per version of a stack and lane that differs from the version before, whether or not an
-- alarm fired. audit_lanewatch__version_changes has the verdict.

with changes as (
    select * from {{ ref('audit_lanewatch__version_changes') }}
),

examples as (
    select
        install_id,
        subject,
        changed_version,
        min({{ lanewatch.to_text('turn_id') }}) as turn_id
    from {{ ref('audit_lanewatch__bad_trials') }}
    where changed_version is not null
    group by install_id, subject, changed_version
)

select
    changes.stack,
    changes.lane,
    changes.change,
    changes.change = 'worse' as is_regression,
    changes.version,
    changes.previous_version,
    changes.subject,
    changes.measure,
    changes.label,
    changes.unit,
    changes.count_before,
    changes.bad_before,
    changes.value_before,
    changes.count_after,
    changes.bad_after,
    changes.value_after,
    examples.turn_id as example_turn_id,
    nullif(changes.install_id, '') as install_id
from changes
left join examples
    on
        changes.install_id = examples.install_id and changes.subject = examples.subject
        and changes.version = examples.changed_version
