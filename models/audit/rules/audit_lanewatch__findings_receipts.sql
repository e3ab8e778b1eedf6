-- The findings about receipts. They look at the alert window only, so that a mended fault clears.

with gaps as (
    select
        lane,
        direction,
        count(*) as turns,
        min({{ lanewatch.to_text('turn_id') }}) as example,
        max(turn_at) as last_at
    from {{ ref('lanewatch', 'receipt_log_gaps') }}
    where not is_declared and turn_at > {{ lanewatch.window_start('alert') }}
    group by lane, direction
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
from gaps
where direction = 'receipt_only'

union all

select {{ lanewatch.finding(
    'logged_lane_not_on_receipt', '{lane}',
    '{lane} is in the log, and not on the receipt, of {turns|recent turn|recent turns}, such as {example}.',
    evidence='turns', lane='lane', seen_at='last_at'
) }}
from gaps
where direction = 'log_only'

union all

select {{ lanewatch.finding(
    'receipt_missing', '{source}',
    '{turns|finished turn|finished turns} from {source} had no receipt, such as {example}.',
    evidence='turns'
) }}
from unreceipted
