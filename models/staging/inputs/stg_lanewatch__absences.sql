-- One row per table, column or slice that was looked for and not found.
-- What the project names is required, unless it is optional. What a preset looks for is not.

{% set named = [] %}
{% for role, written in lanewatch.setting('inputs').items() if written is mapping %}
    {% set is_required = 'false' if written.get('optional') else 'true' %}
    {% if ['table', 'query', 'source', 'ref'] | select('in', written) | list %}
        {% do named.append([role, none, none, is_required]) %}
    {% endif %}
    {% for column, how in (written.get('columns') or {}).items() if how %}
        {% set name = how if how is string else how.get('needs', []) | join(' or ') %}
        {% do named.append([role, column, name, is_required]) %}
    {% endfor %}
{% endfor %}

with inputs as (
    select * from {{ ref('stg_lanewatch__inputs') }}
),

-- A row with no column stands for the table.
named as (
    {{ lanewatch.literal_rows(
        {'input': 'text', 'column_name': 'text', 'mapped_name': 'text', 'is_required': 'boolean'},
        named
    ) }}
),

asked_slices as (
    {{ lanewatch.literal_rows(
        {'slice_name': 'text'}, lanewatch.setting('slices') | batch(1) | list
    ) }}
)

select
    inputs.input,
    named.column_name,
    inputs.location,
    case when inputs.status = 'table_missing' then 'table' else 'needed_column' end as what,
    case
        when inputs.status = 'table_missing' then inputs.table_name
        else inputs.missing_columns
    end as absent_name,
    coalesce(named.is_required, false) and not inputs.is_optional as is_required
from inputs
left join named on inputs.input = named.input and named.column_name is null
where inputs.status in ('table_missing', 'column_missing')

union all

select
    inputs.input,
    named.column_name,
    inputs.location,
    'mapped_column' as what,
    named.mapped_name as absent_name,
    named.is_required and not inputs.is_optional as is_required
from inputs
inner join named on inputs.input = named.input and named.column_name is not null
where
    inputs.status in ('loaded', 'column_missing')
    and not {{ lanewatch.lists_column('named.column_name') }}

union all

-- A store that is not there may be the one that has the column.
select
    {{ lanewatch.null_as('text') }} as input,
    {{ lanewatch.null_as('text') }} as column_name,
    {{ lanewatch.null_as('text') }} as location,
    'slice' as what,
    asked_slices.slice_name as absent_name,
    true as is_required
from asked_slices
cross join inputs
group by asked_slices.slice_name
having not bool_or(
    inputs.status = 'store_missing'
    or {{ lanewatch.lists_column(
        "'" ~ lanewatch.slice_form().prefix ~ "' || asked_slices.slice_name"
    ) }}
)
