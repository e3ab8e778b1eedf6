-- The log in a few thousand rows: one per install, day, source, stack, kind, lane, version, model,
-- slices and window. In the alert window a lane has a row for each hour.

{{ config(enabled=lanewatch.has_input('log')) }}

{% set windows = ['liveness', 'stack', 'alert'] %}

with events as (
    select
        *,
        cast(occurred_at as date) as day,
        coalesce(is_truncated, raw_chars > chars) as is_cut,
        {% for name in windows %}
            occurred_at > {{ lanewatch.window_start(name) }} as in_{{ name }},
        {% endfor %}
        case
            when occurred_at is null then {{ lanewatch.is_ambiguous_date('time_text') }}
        end as is_date_ambiguous
    from {{ ref('int_lanewatch__attributed_events') }}
    where {{ lanewatch.in_open_days() }}
)

select
    install_id,
    is_traced,
    day,
    source,
    stack,
    kind,
    event_type,
    lane,
    unmapped_lane,
    version,
    model,
    slices,
    {% for name in windows %}
        in_{{ name }},
    {% endfor %}
    count(*) as row_count,
    {{ lanewatch.total('chars = 0') }} as empty_rows,
    {{ lanewatch.total('is_failed') }} as failed_rows,
    {{ lanewatch.total('not is_failed and coalesce(chars, items) is not null') }} as sized_rows,
    {{ lanewatch.total('not is_failed and (chars = 0 or items = 0)') }} as contentless_rows,
    {% for size in ['chars', 'items'] %}
        {{ lanewatch.total('not is_failed and ' ~ size ~ ' > 0') }} as rows_with_{{ size }},
        -- In whole units, so that the sum is the same in any order of rows.
        sum(case when not is_failed then floor(ln(nullif({{ size }}, 0)) * 16777216 + 0.5) end)
        / 16777216 as log_{{ size }},
    {% endfor %}
    -- NULL where no row says whether it was cut.
    cast(sum(cast(is_cut as integer)) as bigint) as truncated_rows,
    {{ lanewatch.total('is_cut and raw_chars > chars', 'raw_chars - chars') }} as lost_chars,
    {{ lanewatch.total('is_lane_unknown') }} as unknown_lane_rows,
    {{ lanewatch.total('has_bad_value or is_lane_unknown or day is null') }} as unreadable_rows,
    {{ lanewatch.total('is_date_ambiguous') }} as ambiguous_rows,
    cast(sum(tokens) as bigint) as tokens,
    -- What the rows add to a prompt. The text of a nested row is another lane's.
    cast(sum(case
        when is_nested then 0 else coalesce(chars, tokens * {{ lanewatch.chars_per_token() }})
    end) as bigint) as placed_chars,
    cast(sum(case when is_nested then 0 * tokens else tokens end) as bigint) as placed_tokens,
    {{ lanewatch.total('not is_nested and tokens is null', 'chars') }} as chars_without_tokens,
    {{ lanewatch.total('not is_nested and chars is null and tokens > 0') }} as rows_sized_by_tokens,
    {{ lanewatch.total('not (is_nested or is_failed) and coalesce(chars, tokens) is null') }}
        as unsized_rows,
    min(occurred_at) as first_at,
    max(occurred_at) as last_at,
    max(event_number) as last_number,
    is_later
from events
group by
    install_id, is_traced, day, source, stack, kind, event_type, lane, unmapped_lane, is_later,
    version, model, slices, in_liveness, in_stack, in_alert,
    case when lane is not null then {{ lanewatch.recent_hour('occurred_at') }} end
