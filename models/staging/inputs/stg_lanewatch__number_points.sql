-- One row, with a column for each number that an input holds as text: is the point in 48.000 a
-- `decimal` one, or does it separate `thousands`? NULL where the column's values do not settle it.

-- depends_on: {{ ref('stg_lanewatch__inputs') }}

{% set inputs = [] %}
{% for role in lanewatch.roles_in_use() %}
    {% set input = lanewatch.input(role) %}
    {% do inputs.append(input) if lanewatch.columns_with_points(input) %}
{% endfor %}

with
{% for input in inputs %}
    of_{{ input.role }} as (
        {{ lanewatch.point_meanings(input) }}
    ),
{% endfor %}

one_row as (
    select 1 as row_count
)

select
    {% for input in inputs %}
        of_{{ input.role }}.*,
    {% endfor %}
    one_row.row_count
from one_row
{% for input in inputs %}
    cross join of_{{ input.role }}
{% endfor %}
