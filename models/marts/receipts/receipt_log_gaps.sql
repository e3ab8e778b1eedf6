-- One row per lane of a `gap` turn that is on its receipt or in its log, but not both.

with differences as (
    select * from {{ ref('int_lanewatch__lane_differences') }}
    where not may_be_logged
),

gaps as (
    select * from {{ ref('lanewatch', 'turn_reconciliation') }}
    where status = 'gap'
),

lanes as (
    select * from {{ ref('stg_lanewatch__lanes') }}
)

select
    differences.turn_id,
    differences.lane,
    differences.direction,
    coalesce(differences.direction = 'receipt_only' and lanes.emits = 'receipt', false)
        as is_declared,
    gaps.turn_at,
    gaps.install_id
from differences
inner join gaps
    on differences.install_id = coalesce(gaps.install_id, '') and differences.turn_id = gaps.turn_id
left join lanes on differences.lane = lanes.lane
