-- One row per completed build. It is the last model: it waits for every other mart, and every test
-- waits for it.

{% for mart in [
    'event_kinds', 'finding_history', 'lane_producers', 'lane_usage', 'provenance_daily',
    'provenance_keys', 'scan_coverage', 'status_changes', 'unlogged_turns', 'vocabulary',
] %}
    {% do ref('lanewatch', mart) %}
{% endfor %}

select
    build_number,
    build_id,
    built_at,
    as_of,
    {% for name in ['error', 'warn', 'info', 'waived', 'not_checked'] %}
        max(case when entry = 'build' and topic = '{{ name }}_count' then amount end)
            as {{ name }}_count,
    {% endfor %}
    {{ lanewatch.total("entry = 'opened'") }} as new_count,
    {{ lanewatch.total("entry = 'cleared'") }} as cleared_count,
    {{ lanewatch.is_demo() }} as is_demo,
    cast({{ lanewatch.state_format() }} as bigint) as format_version
from {{ ref('int_lanewatch__full_journal') }}
group by build_number, build_id, built_at, as_of
