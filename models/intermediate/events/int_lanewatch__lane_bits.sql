-- One row per lane that was ever logged or put on a receipt, with a bit of its own. A set of lanes
-- is then one bigint for each 62 lanes, which is exact, and far cheaper to compare than a list.

with names as (
    select lane from {{ ref('int_lanewatch__event_days') }}
    union
    select lane from {{ ref('int_lanewatch__receipt_lists') }}
),

numbered as (
    select
        lane,
        row_number() over (order by lane) - 1 as place
    from names
    where lane is not null
)

select
    lane,
    cast(floor(place / 62.0) as integer) as word,
    cast(power(2, place % 62) as bigint) as lane_bit
from numbered
