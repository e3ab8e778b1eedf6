-- The measures once for each way to slice them. The slice with no name is the whole topic.
-- A way in which all of a topic is alike would only repeat it.

{{ config(materialized=lanewatch.view_or_ephemeral()) }}

with topics as (
    select
        {% for column in lanewatch.slice_columns().values() %}
            min({{ column }}) <> max({{ column }}) as differs_by_{{ column }},
        {% endfor %}
        topic
    from {{ ref('audit_lanewatch__measures') }}
    group by topic
),

ways as (
    select
        topic,
        '' as slice_name
    from topics

    {% for name, column in lanewatch.slice_columns().items() %}
        union all

        select
            topic,
            {{ lanewatch.literal(name) }} as slice_name
        from topics
        where differs_by_{{ column }}
    {% endfor %}
)

-- A join, since DuckDB can run out of memory as it sums a large union.
select
    measures.*,
    ways.slice_name,
    case ways.slice_name
        {% for name, column in lanewatch.slice_columns().items() %}
            when {{ lanewatch.literal(name) }} then measures.{{ column }}
        {% endfor %}
        else ''
    end as slice_value
from {{ ref('audit_lanewatch__measures') }} as measures
inner join ways on measures.topic = ways.topic
