-- One row per episode and value of each slice, version and model: its trials before and during it.

with cells as (
    select
        slices.*,
        episodes.fault_id,
        slices.last_at >= episodes.since_at as is_during
    from {{ ref('audit_lanewatch__episodes') }} as episodes
    inner join {{ ref('audit_lanewatch__slices') }} as slices
        on
            episodes.topic = slices.topic and episodes.slice_name = slices.slice_name
            and episodes.slice_value = slices.slice_value
    where slices.day >= episodes.baseline_from and slices.first_at <= episodes.until_at
)

{% set tags = [('version', 'version'), ('model', 'model')] %}
{% for name, column in lanewatch.slice_columns().items() | list + tags %}
    select
        fault_id,
        {{ lanewatch.literal(name) }} as name,
        {{ 'false' if column in ['version', 'model'] else 'true' }} as is_slice,
        {{ column }} as value,
        {% for sum in ['trials', 'amount'] %}
            sum(case when is_during then 0 else {{ sum }} end) as before_{{ sum }},
            sum(case when is_during then {{ sum }} else 0 end) as after_{{ sum }},
        {% endfor %}
        min(first_at) as first_at
    from cells
    where {{ column }} is not null
    group by fault_id, {{ column }}
    {{ 'union all' if not loop.last }}
{% endfor %}
