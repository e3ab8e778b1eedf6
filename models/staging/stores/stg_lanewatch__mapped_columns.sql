-- One row per column that the user mapped by name, of a table that was read: is it there?

{% set rows = [] %}
{% for role, mapping in lanewatch.setting('inputs').items() if mapping is mapping %}
    {% for column, name in (mapping.get('columns') or {}).items() if name is string %}
        {% do rows.append([role, column, name]) %}
    {% endfor %}
{% endfor %}

with mapped as (
    {{ lanewatch.literal_rows(
        {'input': 'text', 'column_name': 'text', 'mapped_name': 'text'}, rows
    ) }}
),

inputs as (
    select * from {{ ref('stg_lanewatch__inputs') }}
)

select
    mapped.input,
    mapped.column_name,
    mapped.mapped_name,
    inputs.location,
    {{ lanewatch.lists_column('mapped.column_name') }} as is_present
from mapped
inner join inputs on mapped.input = inputs.input
where inputs.status = 'loaded'
