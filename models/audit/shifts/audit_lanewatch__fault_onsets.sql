-- One row per subject of a rule that fires with no baseline: when its fault began, what that
-- coincides with, and a sentence on the time before. The install in which it began first speaks.

{{ config(materialized='ephemeral') }}

with ranked as (
    select
        *,
        cast(since_at as date) as since_on,
        row_number() over (partition by rule, subject order by since_at, coalesce(install_id, ''))
            as place
    from {{ ref('lanewatch', 'shifts') }}
    where measure in ('truncated_rows', 'turns_without_required_lane')
)

select
    rule,
    stack,
    lane,
    since_at,
    coincides_with,
    {{ lanewatch.words(' Since {since_on} that is {bad_after} of {count_after}') }}
    || case
        when count_before is null then '.'
        else {{ lanewatch.words(', and until then it was {bad_before} of {count_before}.') }}
    end as onset
from ranked
where place = 1
