-- The findings about receipts. They look at the alert window only, so that a mended fault clears.

-- While a log loses rows, no lane is blamed for being absent from it.
with lossy_turns as (
    select distinct
        turns.install_id,
        turns.turn_id
    from {{ ref('int_lanewatch__turns') }} as turns
    inner join {{ ref('audit_lanewatch__lossy_logs') }} as lossy
        on turns.install_id = lossy.install_id and turns.source = lossy.source
    where turns.first_at between lossy.lossy_from and lossy.lossy_until
),

lane_gaps as (
    select
        gaps.lane,
        gaps.direction,
        count(*) as turns,
        min({{ lanewatch.to_text('gaps.turn_id') }}) as example,
        max(gaps.turn_at) as last_at
    from {{ ref('lanewatch', 'receipt_log_gaps') }} as gaps
    left join lossy_turns
        on
            coalesce(gaps.install_id, '') = lossy_turns.install_id
            and gaps.turn_id = lossy_turns.turn_id and gaps.direction = 'receipt_only'
    where
        not gaps.is_declared and gaps.turn_at > {{ lanewatch.window_start('alert') }}
        and lossy_turns.turn_id is null
    group by gaps.lane, gaps.direction
),

unreceipted as (
    select
        source,
        count(*) as turns,
        min({{ lanewatch.to_text('turn_id') }}) as example
    from {{ ref('lanewatch', 'turn_reconciliation') }}
    where status = 'receipt_missing' and turn_at > {{ lanewatch.window_start('alert') }}
    group by source
)

select {{ lanewatch.finding(
    'receipt_claim_not_logged', '{lane}',
    '{lane} is on the receipt, and not in the log, of {turns|recent turn|recent turns}, such as {example}.',
    evidence='turns', lane='lane', seen_at='last_at'
) }}
from lane_gaps
where direction = 'receipt_only'

union all

select {{ lanewatch.finding(
    'logged_lane_not_on_receipt', '{lane}',
    '{lane} is in the log, and not on the receipt, of {turns|recent turn|recent turns}, such as {example}.',
    evidence='turns', lane='lane', seen_at='last_at'
) }}
from lane_gaps
where direction = 'log_only'

union all

select {{ lanewatch.finding(
    'receipt_missing', '{source}',
    '{turns|finished turn|finished turns} from {source} had no receipt, such as {example}.',
    evidence='turns'
) }}
from unreceipted
