-- One row per entry of the extractor's queue. A save can have several. With `latest_attempt`, an
-- entry is left out once a later one covers the same save and span.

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
        {{ lanewatch.flag_of(input, 'is_garbled') }} as is_garbled
    from {{ input.relation }}
),

classified as (
    select
        *,
        coalesce(updated_at, created_at) as changed_at,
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
                        coalesce(coalesce(created_at, updated_at) > {{ lanewatch.as_of() }}, false) asc,
                        changed_at desc nulls last,
                        created_at desc nulls last
                ) as age
            from classified
        ) as attempts
        where age = 1 or changed_at is null or save_id is null
    {% else %}
        select * from classified
    {% endif %}
)

select
    install_id,
    save_id,
    -- Work that ended after the clock had not ended at it, and its memories are left out.
    case when changed_at > {{ lanewatch.as_of() }} then 'waiting' else meaning end as progress,
    facts_written,
    span_end,
    changed_at,
    version,
    model,
    is_garbled or meaning = 'unknown' or (has_facts_written and coalesce(facts_written, -1) < 0)
        as is_unreadable
from standing
