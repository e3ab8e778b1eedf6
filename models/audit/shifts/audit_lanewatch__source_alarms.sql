-- One row per install and source of saves that either of its alarms can judge.

with silences as (
    select * from {{ ref('audit_lanewatch__capture_silences') }}
),

drops as (
    select * from {{ ref('audit_lanewatch__yield_drops') }}
)

select
    coalesce(silences.install_id, drops.install_id) as install_id,
    coalesce(silences.source, drops.source) as source,
    greatest(silences.last_active_on, drops.last_active_on) as last_active_on,
    silences.is_quiet,
    silences.last_saved_at,
    silences.silent_days,
    silences.saving_days,
    silences.baseline_days,
    silences.baseline_saves,
    drops.has_dropped,
    drops.dropped_on,
    drops.earlier_saves,
    drops.earlier_fruitful,
    drops.later_saves,
    drops.later_fruitful
from silences
full outer join drops on silences.install_id = drops.install_id and silences.source = drops.source
