-- One row per event of the log or the traces. An unreadable value is NULL and flags its row.

{{ config(enabled=lanewatch.has_input('log')) }}

-- depends_on: {{ ref('stg_lanewatch__inputs') }}
-- depends_on: {{ ref('stg_lanewatch__trace_events') }}

{% if lanewatch.counts_days() %}
    -- depends_on: {{ ref('stg_lanewatch__day_counts') }}
{% endif %}

{% set input = lanewatch.input('events') %}
{% set kinds = dict(input.meanings.kind) %}
{% set other_kinds = kinds.pop('other') %}
{% set states = input.meanings.state %}

with typed as (
    select
        {{ lanewatch.install_of(input) }} as install_id,
        {{ lanewatch.integer_of(input, 'id') }} as event_number,
        {{ lanewatch.id_of(input, 'turn_id') }} as turn_id,
        {{ lanewatch.id_of(input, 'conversation_id') }} as conversation_id,
        {{ lanewatch.integer_of(input, 'seq') }} as seq,
        {{ lanewatch.time_of(input, 'at') }} as occurred_at,
        {{ lanewatch.stored_time_of(input, 'at') }} as partition_at,
        {{ lanewatch.raw_text(input, 'at') }} as time_text,
        {{ lanewatch.text_of(input, 'kind') }} as kind,
        {{ lanewatch.meaning_of(
            'trim(' ~ lanewatch.raw_text(input, 'kind') ~ ')', kinds, 'other'
        ) }} as kind_meaning,
        {{ lanewatch.text_of(input, 'lane') }} as lane,
        {{ lanewatch.text_of(input, 'source') }} as source,
        coalesce(
            {{ lanewatch.text_of(input, 'stack') }},
            {{ lanewatch.text_of(input, 'meta_stack') }}
        ) as recorded_stack,
        coalesce(
            {{ lanewatch.text_of(input, 'state') }},
            {{ lanewatch.text_of(input, 'meta_state') }}
        ) as state,
        {{ lanewatch.integer_of(input, 'chars') }} as chars,
        {{ lanewatch.is_written(input, 'chars') }} as has_chars,
        {{ lanewatch.raw_text(input, 'meta_slot') }} as slot,
        {{ lanewatch.integer_of(input, 'meta_evicted_tok') }} as evicted_tokens,
        {{ lanewatch.raw_text(input, 'meta_derive') }} as derive,
        {{ lanewatch.integer_of(input, 'meta_unlogged_chars') }} as unlogged_chars,
        {{ lanewatch.text_of(input, 'version') }} as version,
        {{ lanewatch.text_of(input, 'model') }} as model,
        coalesce(
            {{ lanewatch.integer_of(input, 'items') }},
            {{ lanewatch.integer_of(input, 'meta_items') }}
        ) as items,
        {{ lanewatch.integer_of(input, 'raw_chars') }} as raw_chars,
        {{ lanewatch.integer_of(input, 'tokens') }} as tokens,
        {{ lanewatch.slices_of(input) }} as slices,
        {{ lanewatch.parse_flag(lanewatch.raw_text(input, 'truncated')) }} as is_truncated,
        {{ lanewatch.flag_of(input, 'meta_is_torn') }} as is_meta_torn,
        {{ lanewatch.flag_of(input, 'is_garbled') }}
        or {{ lanewatch.is_garbled(input, 'lane') }}
        or {{ lanewatch.is_garbled(input, 'kind') }} as is_garbled,
        {{ lanewatch.is_garbled(input, 'source') }}
        or {{ lanewatch.is_garbled(input, 'stack') }}
        or {{ lanewatch.is_garbled(input, 'meta_stack') }} as has_bad_name,
        {{ lanewatch.flag_of(input, 'is_gone') }} as is_gone
    from {{ input.relation }}
),

classified as (
    select
        *,
        case
            when kind is null and lane is not null then 'inject' else kind_meaning
        end as event_type
    from typed
)

select
    install_id,
    event_number,
    turn_id,
    conversation_id,
    seq,
    occurred_at,
    partition_at,
    kind,
    event_type,
    case when event_type = 'inject' then lane end as lane,
    -- It names a lane, so it may be an injection under a word that the mapping lacks.
    case
        when lane is null or event_type <> 'other' then null
        when not {{ lanewatch.is_one_of('kind', other_kinds) }} then lane
    end as unmapped_lane,
    coalesce(source, 'unknown') as source,
    recorded_stack,
    case when chars >= 0 then chars end as chars,
    case when raw_chars >= 0 then raw_chars end as raw_chars,
    case when items >= 0 then items end as items,
    case when tokens >= 0 then tokens end as tokens,
    is_truncated,
    version,
    model,
    slices,
    state is not null and {{ lanewatch.is_one_of('state', states.failed) }} as is_failed,
    state is not null and {{ lanewatch.is_one_of('state', states.over_budget) }} as is_over_budget,
    coalesce(evicted_tokens > 0 or {{ lanewatch.is_one_of('state', states.evicted) }}, false)
        as is_evicted,
    evicted_tokens,
    coalesce(slot = 'none', false) as is_nested,
    coalesce(derive = 'unlogged', false) and event_type = 'end' as is_unlogged,
    case when derive = 'unlogged' and event_type = 'end' then unlogged_chars end as unlogged_chars,
    is_gone,
    is_garbled,
    is_meta_torn or is_garbled as is_state_unknown,
    (event_type = 'inject' and lane is null) or (is_garbled and kind is null and lane is null)
        as is_lane_unknown,
    is_garbled or is_meta_torn or has_bad_name or (coalesce(chars, -1) < 0 and has_chars)
        as has_bad_value,
    time_text,
    {{ lanewatch.store_of('events') }} as store,
    false as is_traced
from classified

{% if lanewatch.has_traces() %}
    union all

    select
        '' as install_id,
        null as event_number,
        turn_id,
        conversation_id,
        null as seq,
        occurred_at,
        occurred_at as partition_at,
        case when event_type = 'inject' then 'inject' else 'turn/' || event_type end as kind,
        event_type,
        lane,
        null as unmapped_lane,
        stack as source,
        stack as recorded_stack,
        chars,
        null as raw_chars,
        items,
        null as tokens,
        null as is_truncated,
        version,
        model,
        slices,
        is_failed,
        false as is_over_budget,
        false as is_evicted,
        null as evicted_tokens,
        is_nested,
        false as is_unlogged,
        null as unlogged_chars,
        false as is_gone,
        false as is_garbled,
        false as is_state_unknown,
        false as is_lane_unknown,
        false as has_bad_value,
        null as time_text,
        store,
        true as is_traced
    from {{ ref('stg_lanewatch__trace_events') }}
{% endif %}
