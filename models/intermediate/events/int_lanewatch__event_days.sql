-- The sums of the log, each with the windows that it lies in.
-- Undated rows count as in a window unless a later row of the store is known to lie before it.

{{ config(enabled=lanewatch.has_input('log')) }}

{% set windows = ['liveness', 'stack', 'alert'] %}

with edges as (
    select
        {% for name in windows %}
            max(case when not in_{{ name }} then last_number end) as before_{{ name }},
        {% endfor %}
        install_id
    from {{ ref('int_lanewatch__event_sums') }}
    group by install_id
),

sums as (
    select
        {% for name in windows %}
            edges.before_{{ name }},
        {% endfor %}
        event_sums.*
    from {{ ref('int_lanewatch__event_sums') }} as event_sums
    inner join edges on event_sums.install_id = edges.install_id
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
    is_later,
    {% for name in windows %}
        coalesce(in_{{ name }}, last_number > before_{{ name }}, true) as in_{{ name }},
    {% endfor %}
    row_count,
    empty_rows,
    failed_rows,
    sized_rows,
    contentless_rows,
    rows_with_chars,
    log_chars,
    rows_with_items,
    log_items,
    truncated_rows,
    lost_chars,
    unknown_lane_rows,
    unreadable_rows,
    ambiguous_rows,
    tokens,
    placed_chars,
    placed_tokens,
    chars_without_tokens,
    rows_sized_by_tokens,
    unsized_rows,
    first_at,
    last_at
from sums
