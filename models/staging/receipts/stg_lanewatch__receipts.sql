-- One row per receipt, up to the clock. Its lanes are still JSON: few lists are distinct, so
-- int_lanewatch__receipt_lists parses each of them once.

{{ config(enabled=lanewatch.has_input('receipts')) }}

-- Read in place, each use of a view would cut the JSON down to its names again.
{{ config(materialized='lanewatch_view' if lanewatch.is_standalone() else 'table') }}

{% set input = lanewatch.input('receipts') %}

with typed as (
    select
        {{ lanewatch.install_of(input) }} as install_id,
        {{ lanewatch.id_of(input, 'id') }} as receipt_id,
        {{ lanewatch.id_of(input, 'turn_id') }} as turn_id,
        {{ lanewatch.is_written(input, 'turn_id') }} as has_turn_id,
        {{ lanewatch.time_of(input, 'at') }} as receipt_at,
        {{ lanewatch.raw_text(input, 'at') }} as time_text,
        nullif({{ lanewatch.raw_text(input, 'lanes') }}, 'null') as lanes_json,
        {{ lanewatch.flag_of(input, 'is_garbled') }} as is_garbled
    from {{ input.relation }}
)

select
    install_id,
    receipt_id,
    turn_id,
    receipt_at,
    lanes_json,
    has_turn_id and turn_id is null as is_turn_unreadable,
    is_garbled or receipt_at is null as is_unreadable,
    receipt_at is null and {{ lanewatch.is_ambiguous_date('time_text') }} as is_date_ambiguous
from typed
where coalesce(receipt_at <= {{ lanewatch.as_of() }}, true)
