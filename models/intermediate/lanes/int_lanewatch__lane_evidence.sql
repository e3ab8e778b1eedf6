-- One row per lane that is declared, seen or produced, with what the log, receipts and source hold.

with registered as (
    select * from {{ ref('stg_lanewatch__lanes') }}
),

logged as (
    select
        lane,
        {{ lanewatch.total('day is not null and in_liveness', 'row_count') }} as log_rows,
        {{ lanewatch.total('in_liveness', 'row_count - empty_rows') }} as filled_rows,
        {{ lanewatch.total('day is null and in_liveness', 'row_count') }} as undated_rows,
        {{ lanewatch.total('not in_liveness', 'row_count') }} as earlier_rows,
        max(last_at) as last_logged_at
    from {{ ref('int_lanewatch__event_days') }}
    where lane is not null and not is_later
    group by lane
),

-- A row from the future was written at some time, and that may lie in the window.
postdated as (
    select distinct lane
    from {{ ref('int_lanewatch__event_days') }}
    where {{ lanewatch.is_future('last_at') }}
),

lists as (
    select
        lanes_json,
        {{ lanewatch.total('receipt_at > ' ~ lanewatch.window_start('liveness')) }} as receipt_rows,
        {{ lanewatch.total('receipt_at is null') }} as undated_receipts,
        max(receipt_at) as last_at
    from {{ ref('stg_lanewatch__receipts') }}
    group by lanes_json
),

receipted as (
    select
        names.lane,
        cast(sum(lists.receipt_rows) as bigint) as receipt_rows,
        cast(sum(lists.undated_receipts) as bigint) as undated_receipts,
        max(lists.last_at) as last_receipted_at
    from {{ ref('int_lanewatch__receipt_lists') }} as names
    inner join lists on names.lanes_json = lists.lanes_json
    where names.lane is not null
    group by names.lane
),

-- Where only the traces declare lanes there is no registry, so a log beside them declares its own.
seen as (
    select lane from logged
    union
    select lane from receipted
),

registry as (
    select max(declarations) as most from registered
),

declared as (
    select
        lane,
        emits,
        injector,
        declarations
    from registered

    union all

    select
        seen.lane,
        case when seen.lane in (select logged.lane from logged) then 'log' else 'receipt' end
            as emits,
        {{ lanewatch.null_as('text') }} as injector,
        0 as declarations
    from seen
    cross join registry
    where registry.most = 0 and seen.lane not in (select registered.lane from registered)
),

scanned as (
    select
        lane,
        {{ lanewatch.total("kind = 'producer'") }} as producer_count,
        {{ lanewatch.total("kind = 'mention'") }} as mention_count
    from {{ ref('stg_lanewatch__scan_sites') }}
    group by lane
),

offers as (
    select
        lane,
        bool_or(offer_status in ('offered', 'uninstrumented')) as is_offered,
        bool_or(offer_status = 'uninstrumented') as is_uninstrumented
    from {{ ref('int_lanewatch__tool_offers') }}
    where offer_status <> 'not_offered'
    group by lane
),

hidden as (
    select distinct lane from {{ ref('int_lanewatch__hidden_lanes') }}
),

external_producers as (
    select * from {{ ref('stg_lanewatch__external_producers') }}
),

retired as (
    select * from {{ ref('stg_lanewatch__retired_lanes') }}
),

names as (
    select lane from declared
    union
    select lane from logged
    union
    select lane from receipted
    union
    select lane from scanned
    where producer_count > 0
    union
    select lane from offers
)

select
    names.lane,
    declared.lane is not null as is_declared,
    coalesce(declared.declarations = 0, false) as is_declared_by_traces,
    declared.emits,
    declared.injector,
    retired.retired_on,
    coalesce(logged.log_rows, 0) as log_rows,
    coalesce(logged.filled_rows, 0) as filled_rows,
    coalesce(logged.undated_rows, 0) as undated_rows,
    coalesce(logged.undated_rows, 0) > 0 or postdated.lane is not null as has_unknown_times,
    coalesce(logged.earlier_rows, 0) as earlier_rows,
    coalesce(receipted.receipt_rows, 0) as receipt_rows,
    coalesce(receipted.undated_receipts, 0) as undated_receipts,
    coalesce(receipted.receipt_rows + receipted.undated_receipts, 0) as receipt_claims,
    greatest(logged.last_logged_at, receipted.last_receipted_at) as last_seen_at,
    coalesce(scanned.producer_count, 0) as producer_count,
    coalesce(scanned.mention_count, 0) as mention_count,
    coalesce(offers.is_offered, false) as is_offered,
    coalesce(not offers.is_offered, false) as is_withdrawn,
    coalesce(offers.is_uninstrumented, false) or hidden.lane is not null as is_uninstrumented,
    external_producers.lane is not null as has_external_producer
from names
left join declared on names.lane = declared.lane
left join logged on names.lane = logged.lane
left join postdated on names.lane = postdated.lane
left join receipted on names.lane = receipted.lane
left join scanned on names.lane = scanned.lane
left join offers on names.lane = offers.lane
left join hidden on names.lane = hidden.lane
left join external_producers on names.lane = external_producers.lane
left join retired on names.lane = retired.lane
