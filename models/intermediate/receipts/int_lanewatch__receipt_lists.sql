-- One row per distinct list of lanes on a receipt and per lane in it. One malformed element makes
-- the whole list unreadable, since it may be the very lane that seems to be absent.

{{ config(enabled=lanewatch.has_input('receipts')) }}

with lists as (
    select distinct lanes_json
    from {{ ref('stg_lanewatch__receipts') }}
    where lanes_json is not null
),

elements as (
    {{ lanewatch.json_lane_names('lists') }}
),

checked as (
    select
        lanes_json,
        is_malformed,
        {{ lanewatch.checked_name('lane') }} as lane
    from elements
)

select distinct
    lanes_json,
    nullif(nullif(lane, ''), {{ lanewatch.garbled() }}) as lane,
    bool_or(is_malformed or coalesce(lane in ('', {{ lanewatch.garbled() }}), false))
        over (partition by lanes_json) as is_unreadable
from checked
