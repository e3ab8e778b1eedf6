-- One row per install, source of saves and day. Undated saves have a row with no day.
-- A save is `told` when its outcome says whether it gave a memory, and could have said either.

{{ config(materialized='ephemeral') }}

{% set is_fruitful = "(outcome = 'kept' and reason is null) or reason = 'all_retired'" %}

select
    coalesce(install_id, '') as install_id,
    source,
    cast(saved_at as date) as day,
    count(*) as saves,
    {{ lanewatch.total(is_fruitful ~ " or outcome = 'nothing'") }} as told_saves,
    {{ lanewatch.total(is_fruitful) }} as fruitful_saves,
    {{ lanewatch.total("outcome = 'cant_tell'") }} as untold_saves,
    {{ lanewatch.total("reason = 'key_unreliable'") }} > 0 as hides_empty_saves,
    max(saved_at) as last_at
from {{ ref('lanewatch', 'capture_outcomes') }}
group by coalesce(install_id, ''), source, cast(saved_at as date)
