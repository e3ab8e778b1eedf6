-- One row per row of the saves table, up to the clock. Deleted saves are flagged.

{{ config(enabled=lanewatch.has_input('memory')) }}

{% set input = lanewatch.input('saves') %}

with found as (
    select has_read_times from {{ ref('stg_lanewatch__inputs') }}
    where input = 'saves'
),

typed as (
    select
        {{ lanewatch.install_of(input) }} as install_id,
        {{ lanewatch.id_of(input, 'id') }} as save_id,
        {{ lanewatch.time_of(input, 'saved_at') }} as saved_at,
        {{ lanewatch.raw_text(input, 'saved_at') }} as time_text,
        coalesce({{ lanewatch.text_of(input, 'source') }}, 'unknown') as source,
        {{ lanewatch.optional_time_of(input, 'processed_at') }} as processed_at,
        {{ lanewatch.is_written(input, 'processed_at') }} as has_processed_at,
        {{ lanewatch.optional_time_of(input, 'deleted_at') }} as deleted_at,
        {{ lanewatch.parse_flag(lanewatch.raw_text(input, 'deleted_at')) }} as deleted_flag,
        {{ lanewatch.is_written(input, 'deleted_at') }} as has_deleted_at,
        {{ lanewatch.text_of(input, 'version') }} as version,
        {{ lanewatch.text_of(input, 'model') }} as model,
        {{ lanewatch.text_of(input, 'content_hash') }} as content_hash,
        {{ lanewatch.integer_of(input, 'size') }} as size,
        {{ lanewatch.slices_of(input) }} as slices,
        {{ lanewatch.text_of(input, 'state') }} as state,
        {{ lanewatch.text_of(input, 'error') }} as error,
        {{ lanewatch.flag_of(input, 'is_garbled') }}
        or {{ lanewatch.is_garbled(input, 'source') }} as is_garbled
    from {{ input.relation }}
)

select
    install_id,
    save_id,
    saved_at,
    source,
    version,
    model,
    content_hash,
    case when size >= 0 then size end as size,
    slices,
    coalesce(deleted_at <= {{ lanewatch.as_of() }}, deleted_flag, false) as is_deleted,
    has_deleted_at and deleted_at is null and deleted_flag is null as may_be_deleted,
    case
        when not (select found.has_read_times from found) then 'untracked'
        when processed_at <= {{ lanewatch.as_of() }} then 'done'
        when processed_at is null and has_processed_at then 'unknown'
        else 'waiting'
    end as processing,
    processed_at,
    case
        when state is not null
            then {{ lanewatch.meaning_of('state', input.meanings.state, 'unknown') }}
    end as progress,
    error is not null and not {{ lanewatch.is_one_of('error', input.meanings.error['none']) }}
        as has_error,
    is_garbled or save_id is null or saved_at is null
    or (has_processed_at and processed_at is null)
    or (has_deleted_at and deleted_at is null and deleted_flag is null) as is_unreadable,
    saved_at is null and {{ lanewatch.is_ambiguous_date('time_text') }} as is_date_ambiguous
from typed
where coalesce(saved_at <= {{ lanewatch.as_of() }}, true)
