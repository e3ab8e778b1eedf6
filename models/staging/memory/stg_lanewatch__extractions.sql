-- One row per entry of the extractor's queue that still speaks for its save. A save can have
-- several.

{{ config(enabled=lanewatch.has_input('memory')) }}

{% set input = lanewatch.input('extractions') %}

with typed as (
    select
        {{ lanewatch.install_of(input) }} as install_id,
        {{ lanewatch.id_of(input, 'save_id') }} as save_id,
        {{ lanewatch.text_of(input, 'state') }} as state,
        {{ lanewatch.integer_of(input, 'facts_written') }} as facts_written,
        {{ lanewatch.is_written(input, 'facts_written') }} as has_facts_written,
        {{ lanewatch.integer_of(input, 'span_end') }} as span_end,
        {{ lanewatch.time_of(input, 'created_at') }} as created_at,
        {{ lanewatch.time_of(input, 'updated_at') }} as updated_at,
        {{ lanewatch.text_of(input, 'version') }} as version,
        {{ lanewatch.text_of(input, 'model') }} as model,
        {{ lanewatch.text_of(input, 'error') }} as error,
        {{ lanewatch.flag_of(input, 'is_garbled') }} as is_garbled
    from {{ input.relation }}
),

classified as (
    select
        *,
        coalesce(updated_at, created_at) as changed_at,
        coalesce(created_at, updated_at) as began_at,
        error is not null and not {{ lanewatch.is_one_of('error', input.meanings.error['none']) }}
            as has_error,
        {{ lanewatch.meaning_of('state', input.meanings.state, 'unknown') }} as meaning
    from typed
),

standing as (
    {% if (lanewatch.role_mapping('extractions') or {}).get('latest_attempt') %}
        -- Entries with the same times all stand, and so do those that cannot be placed.
        select * from (
            select
                *,
                rank() over (
                    partition by install_id, save_id, span_end
                    order by
                        coalesce(began_at > {{ lanewatch.as_of() }}, false) asc,
                        changed_at desc nulls last,
                        created_at desc nulls last
                ) as age
            from classified
        ) as attempts
        where age = 1 or changed_at is null or save_id is null
    {% else %}
        -- A retry begins once the attempt before it is over, which tells it from another part of
        -- the same save. One that is done has made that attempt good.
        select * from (
            select
                *,
                max(case
                    when
                        meaning = 'done' and not has_error and changed_at <= {{ lanewatch.as_of() }}
                        then began_at
                end) over (partition by install_id, save_id, span_end) as retried_at
            from classified
        ) as attempts
        where
            (meaning = 'done' and not has_error) or save_id is null
            or not coalesce(retried_at >= changed_at and retried_at > began_at, false)
    {% endif %}
)

select
    install_id,
    save_id,
    -- Work that ended after the clock had not ended at it, and its memories are left out.
    case when changed_at > {{ lanewatch.as_of() }} then 'waiting' else meaning end as progress,
    has_error,
    facts_written,
    span_end,
    changed_at,
    version,
    model,
    is_garbled or meaning = 'unknown' or (has_facts_written and coalesce(facts_written, -1) < 0)
        as is_unreadable
from standing
