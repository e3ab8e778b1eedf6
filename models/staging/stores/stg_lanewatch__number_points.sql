-- One row, with a column for each number that an input holds as text: is the point in 48.000 a
-- `decimal` one, or does it separate `thousands`? NULL where the column's values do not settle it.

-- depends_on: {{ ref('stg_lanewatch__inputs') }}

{% set columns = {} %}

with
{% for role in lanewatch.roles_in_use() %}
    {% set input = lanewatch.input(role) %}
    {% set names = lanewatch.columns_with_points(input) %}
    {% if names %}
        {% do columns.update({role: names}) %}
        {{ role }}_spellings as (
            select
                {% for name in names %}
                    {{ lanewatch.point_meaning(lanewatch.raw_text(input, name)) }}
                        as {{ role }}_{{ name }}
                    {{- ',' if not loop.last }}
                {% endfor %}
            from {{ input.relation }}
        ),
    {% endif %}
{% endfor %}

one_row as (
    select 1 as row_count
)

select * from one_row
{% for role in columns %}
    cross join {{ role }}_spellings
{% endfor %}
