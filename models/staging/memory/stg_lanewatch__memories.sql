-- One row per memory: when it was made, the save that it points to, and whether it still counts.

{{ config(enabled=lanewatch.has_input('memory')) }}

{% set input = lanewatch.input('memories') %}

with found as (
    select has_scopes from {{ ref('stg_lanewatch__inputs') }}
    where input = 'memories'
),

typed as (
    select
        {{ lanewatch.install_of(input) }} as install_id,
        {{ lanewatch.time_of(input, 'created_at') }} as created_at,
        {{ lanewatch.raw_text(input, 'created_at') }} as time_text,
        {{ lanewatch.id_of(input, 'save_id') }} as save_id,
        {{ lanewatch.is_written(input, 'save_id') }} as has_save_id,
        -- What languages write for "none" when they turn it into text.
        {{ lanewatch.is_one_of(
            lanewatch.raw_text(input, 'save_id'), lanewatch.spellings()['null']
        ) }} as is_null_spelled,
        {{ lanewatch.text_of(input, 'scope') }} as scope,
        {{ lanewatch.text_of(input, 'kind') }} as kind,
        {{ lanewatch.slices_of(input) }} as slices,
        {{ lanewatch.parse_flag(lanewatch.raw_text(input, 'archived')) }} as is_archived,
        {{ lanewatch.is_written(input, 'archived') }} as has_archived,
        {{ lanewatch.optional_time_of(input, 'invalid_at') }} as invalid_at,
        {{ lanewatch.is_written(input, 'invalid_at') }} as has_invalid_at,
        {{ lanewatch.flag_of(input, 'is_garbled') }} as is_garbled
    from {{ input.relation }}
),

classified as (
    select
        *,
        case
            when created_at > {{ lanewatch.as_of() }} then 'later'
            when is_archived or invalid_at <= {{ lanewatch.as_of() }} then 'retired'
            when has_archived and is_archived is null then 'unknown'
            when has_invalid_at and invalid_at is null then 'unknown'
            else 'live'
        end as standing
    from typed
)

select
    install_id,
    created_at,
    case when not is_null_spelled then save_id end as save_id,
    kind,
    slices,
    standing,
    coalesce({{ lanewatch.is_one_of('scope', input.meanings.scope.from_save) }}, false)
    or not (select found.has_scopes from found) as should_have_key,
    has_save_id and save_id is null as is_key_unreadable,
    is_garbled or created_at is null or standing = 'unknown' as is_unreadable,
    created_at is null and {{ lanewatch.is_ambiguous_date('time_text') }} as is_date_ambiguous
from classified
