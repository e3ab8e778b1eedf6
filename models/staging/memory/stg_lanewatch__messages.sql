-- One row per message: its place and its part in the conversation, never its text or its time.

{{ config(enabled=lanewatch.has_input('memory')) }}

{% set input = lanewatch.input('messages') %}

with typed as (
    select
        {{ lanewatch.install_of(input) }} as install_id,
        {{ lanewatch.integer_of(input, 'id') }} as message_number,
        {{ lanewatch.id_of(input, 'save_id') }} as save_id,
        {{ lanewatch.text_of(input, 'role') }} as speaker,
        {{ lanewatch.parse_flag(lanewatch.raw_text(input, 'is_readable')) }} as is_readable,
        {{ lanewatch.parse_flag(lanewatch.raw_text(input, 'is_placeholder')) }} as is_placeholder,
        {{ lanewatch.flag_of(input, 'is_garbled') }} as is_garbled
    from {{ input.relation }}
),

classified as (
    select
        *,
        {{ lanewatch.meaning_of('speaker', input.meanings.role, 'other') }} as part
    from typed
)

select
    install_id,
    message_number,
    save_id,
    part,
    part <> 'unread' and coalesce(is_readable, true) as is_readable,
    coalesce(is_placeholder, false) as is_placeholder,
    is_garbled as is_unreadable
from classified
