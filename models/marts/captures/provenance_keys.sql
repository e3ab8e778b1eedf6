-- One row per nullable pointer that a verdict joins on: since when can its absence be trusted?

with cuts as (
    select * from {{ ref('int_lanewatch__key_cuts') }}
),

inputs as (
    select * from {{ ref('stg_lanewatch__inputs') }}
),

would_be_zeros as (
    select
        'memory_source' as key,
        install_id
    from {{ ref('lanewatch', 'capture_outcomes') }}
    where outcome = 'cant_tell'

    union all

    select
        case when reason = 'before_key' then 'receipt_lanes' else 'receipt_turn' end as key,
        install_id
    from {{ ref('lanewatch', 'turn_reconciliation') }}
    where reason in ('before_key', 'no_turn_id')
),

avoided as (
    select
        key,
        coalesce(install_id, '') as install_id,
        count(*) as row_count
    from would_be_zeros
    group by key, coalesce(install_id, '')
)

select
    cuts.key,
    cuts.declared_cut_at,
    cuts.detected_cut_at,
    cuts.cut_at,
    cuts.shape,
    case when inputs.status = 'loaded' then cuts.rows_with_key end as rows_with_key,
    case when inputs.status = 'loaded' then cuts.rows_without_key end as rows_without_key,
    coalesce(avoided.row_count, 0) as false_zeros_avoided,
    {{ lanewatch.label_of('key', 'cuts.shape') }} as label,
    nullif(cuts.install_id, '') as install_id
from cuts
inner join inputs
    on inputs.input = case when cuts.key = 'memory_source' then 'memories' else 'receipts' end
left join avoided on cuts.key = avoided.key and cuts.install_id = avoided.install_id
