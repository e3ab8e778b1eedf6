-- Every measure as rows, with a column for each way to slice it. A topic is one measure of one
-- subject in one install.

with measured as (
    {% for topic in ['lanes', 'calls', 'log', 'traffic', 'yield', 'prompts'] %}
        select * from {{ ref('audit_lanewatch__measures_' ~ topic) }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    measure || '/' || install_id || '/' || subject || '/' || coalesce(kind, '') as topic,
    measure,
    install_id,
    subject,
    stack,
    lane,
    kind,
    {% for name, column in lanewatch.slice_columns().items() %}
        coalesce(
            {{ lanewatch.slice_value('slices', name) if column.startswith('slice_') else column }},
            'unknown'
        ) as {{ column }},
    {% endfor %}
    version,
    model,
    cast(first_at as date) as day,
    first_at,
    last_at,
    trials,
    amount
from measured
where trials > 0 and first_at is not null and not {{ lanewatch.is_future('first_at') }}
