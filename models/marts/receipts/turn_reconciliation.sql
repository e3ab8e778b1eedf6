-- One row per turn, and per receipt that names no turn: does the receipt agree with the log?

with turns as (
    select * from {{ ref('int_lanewatch__turns') }}
),

receipts as (
    select * from {{ ref('int_lanewatch__turn_receipts') }}
),

differences as (
    select
        install_id,
        turn_id,
        bool_or(direction = 'receipt_only') as claims_more,
        bool_or(direction = 'log_only') as claims_less,
        bool_and(may_be_logged) as may_all_be_logged
    from {{ ref('int_lanewatch__lane_differences') }}
    group by install_id, turn_id
),

-- A hook can write a receipt for a turn whose own stack writes none on that path.
other_stacks_receipts as (
    select
        receipt_rows.install_id,
        receipt_rows.turn_id
    from {{ ref('stg_lanewatch__receipts') }} as receipt_rows
    inner join differences
        on
            receipt_rows.install_id = differences.install_id
            and receipt_rows.turn_id = differences.turn_id and differences.claims_less
    inner join {{ ref('int_lanewatch__turns') }} as turns
        on receipt_rows.install_id = turns.install_id and receipt_rows.turn_id = turns.turn_id
    inner join {{ ref('int_lanewatch__receipt_lists') }} as lists
        on receipt_rows.lanes_json = lists.lanes_json and lists.lane is not null
    left join {{ ref('int_lanewatch__stack_lane_terms') }} as terms
        on turns.stack = terms.stack and lists.lane = terms.lane
    group by receipt_rows.install_id, receipt_rows.turn_id
    having bool_and(coalesce(terms.is_off, false))
),

later_receipts as (
    select distinct
        install_id,
        id as turn_id
    from {{ ref('stg_lanewatch__later_rows') }}
    where input = 'receipts'
),

unplaced_receipts as (
    select * from {{ ref('int_lanewatch__unplaced_rows') }}
    where lane is null
),

logs as (
    select
        install_id,
        min(first_at) as oldest_at
    from {{ ref('int_lanewatch__event_days') }}
    where not is_later
    group by install_id
),

receipt_spans as (
    select
        install_id,
        min(case when turn_id is not null then first_at end) as oldest_at,
        max(case when is_turn_unreadable then coalesce(first_at, {{ lanewatch.as_of() }}) end)
            as last_garbled_at
    from {{ ref('int_lanewatch__turn_receipts') }}
    group by install_id
),

cuts as (
    select * from {{ ref('int_lanewatch__key_cuts') }}
    where key = 'receipt_lanes'
),

paired as (
    select
        coalesce(turns.install_id, receipts.install_id) as install_id,
        coalesce(turns.turn_id, receipts.turn_id) as turn_id,
        coalesce(turns.first_at, receipts.first_at) as turn_at,
        turns.turn_id is not null as has_events,
        turns.source,
        turns.stack,
        turns.last_at,
        turns.log_state,
        turns.loss_reason,
        turns.expects_receipt,
        turns.expects_no_receipt,
        turns.is_gone,
        receipts.install_id is null as lacks_receipt,
        receipts.receipt_id,
        receipts.first_at as receipt_at,
        receipts.has_lanes,
        receipts.has_unreadable_lanes,
        not coalesce(receipts.is_filled_in, false)
        and greatest(turns.last_at, receipts.last_at) > {{ lanewatch.settled_at() }}
            as may_be_filling
    from turns
    full outer join receipts
        on turns.install_id = receipts.install_id and turns.turn_id = receipts.turn_id
),

judged as (
    select
        paired.*,
        case
            when paired.turn_id is null then 'cant_tell/no_turn_id'
            when not paired.has_events and paired.receipt_at < logs.oldest_at
                then 'cant_tell/before_log'
            when not paired.has_events then 'cant_tell/no_events'
            when paired.lacks_receipt and paired.expects_no_receipt then 'no_receipt_expected'
            when
                paired.log_state = 'unfinished'
                or (differences.claims_more and paired.loss_reason = 'later')
                then 'cant_tell/unfinished'
            when
                paired.log_state = 'no_start'
                or (differences.claims_more and paired.loss_reason = 'pruned')
                then 'cant_tell/incomplete_log'
            when
                paired.log_state = 'unreadable'
                or (differences.claims_more and paired.loss_reason = 'unreadable')
                then 'cant_tell/unreadable_events'
            when
                later_receipts.turn_id is not null
                and (paired.lacks_receipt or differences.claims_less) then 'cant_tell/later_receipt'
            when paired.lacks_receipt and receipt_spans.install_id is null
                then 'cant_tell/no_receipts'
            when paired.lacks_receipt and coalesce(paired.last_at < receipt_spans.oldest_at, true)
                then 'cant_tell/before_receipts'
            when paired.lacks_receipt and not paired.expects_receipt then 'cant_tell/unknown_source'
            when paired.lacks_receipt and paired.is_gone then 'cant_tell/store_replaced'
            when paired.lacks_receipt and paired.turn_at <= receipt_spans.last_garbled_at
                then 'cant_tell/unreadable_receipts'
            when paired.lacks_receipt and unplaced_receipts.turn_id is not null
                then 'cant_tell/unplaced_receipt'
            when paired.lacks_receipt and paired.may_be_filling then 'cant_tell/unfinished'
            when paired.lacks_receipt then 'receipt_missing'
            when not paired.has_lanes and (
                coalesce(cuts.shape, 'never_written') = 'never_written'
                or coalesce(
                    coalesce(paired.receipt_at, paired.turn_at) < cuts.trusted_from,
                    cuts.trusted_from is not null
                )
            ) then 'cant_tell/before_key'
            when paired.has_unreadable_lanes then 'cant_tell/unreadable_lanes'
            when differences.turn_id is null then 'match'
            when differences.may_all_be_logged then 'cant_tell/unplaced_lane'
            when other_stacks_receipts.turn_id is not null then 'cant_tell/other_stacks_receipt'
            when paired.may_be_filling then 'cant_tell/unfinished'
            else 'gap'
        end as verdict
    from paired
    left join differences
        on paired.install_id = differences.install_id and paired.turn_id = differences.turn_id
    left join other_stacks_receipts
        on
            paired.install_id = other_stacks_receipts.install_id
            and paired.turn_id = other_stacks_receipts.turn_id
    left join later_receipts
        on paired.install_id = later_receipts.install_id and paired.turn_id = later_receipts.turn_id
    left join unplaced_receipts
        on
            paired.install_id = unplaced_receipts.install_id
            and paired.turn_id = unplaced_receipts.turn_id
    left join logs on paired.install_id = logs.install_id
    left join receipt_spans on paired.install_id = receipt_spans.install_id
    left join cuts on paired.install_id = cuts.install_id
)

select
    turn_id,
    receipt_id,
    {{ lanewatch.status_of('verdict') }} as status,
    {{ lanewatch.reason_of('verdict') }} as reason,
    turn_at,
    source,
    stack,
    {{ lanewatch.label_of('turn', 'verdict') }} as label,
    nullif(install_id, '') as install_id
from judged
