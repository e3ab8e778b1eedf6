-- One row per completed build. A look back has one only until the next build.

select
    build_number,
    build_id,
    built_at,
    as_of,
    {% for name in ['error', 'warn', 'info', 'waived', 'not_checked'] %}
        max(case
            when entry in ('build', 'look_back') and topic = '{{ name }}_count' then amount
        end) as {{ name }}_count,
    {% endfor %}
    {{ lanewatch.total("entry = 'opened'") }} as new_count,
    {{ lanewatch.total("entry = 'cleared'") }} as cleared_count,
    {{ lanewatch.is_demo() }} as is_demo,
    cast({{ lanewatch.state_format() }} as bigint) as format_version,
    bool_or(entry = 'look_back') as is_look_back
from {{ ref('audit_lanewatch__full_journal') }}
group by build_number, build_id, built_at, as_of
