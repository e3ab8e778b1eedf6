-- The measures once for each way to slice them. The slice with no name is the whole topic.
-- A way in which all of a topic is alike would only repeat it.

{{ config(materialized=lanewatch.view_or_ephemeral()) }}

select
    *,
    '' as slice_name,
    '' as slice_value
from {{ ref('audit_lanewatch__measures') }}

{% for name, column in lanewatch.slice_columns().items() %}
    union all

    select
        *,
        {{ lanewatch.literal(name) }} as slice_name,
        {{ column }} as slice_value
    from {{ ref('audit_lanewatch__measures') }}
    where topic in (
        select alike.topic from {{ ref('audit_lanewatch__measures') }} as alike
        group by alike.topic
        having min(alike.{{ column }}) <> max(alike.{{ column }})
    )
{% endfor %}
