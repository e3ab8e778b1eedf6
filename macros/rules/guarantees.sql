{#-
    The package's own guarantees about one mart, in one query, since dbt's cost is per test.
    It returns one row per guarantee that is broken. It is no generic test, because dbt would point
    that at a parent project's model of the same name.

    key: the columns that are unique together. holds: expressions that are true of every row.
    verdict: [topic, status column, reason column], whose values must be in the vocabulary.
-#}
{% macro guarantees(mart, key, holds=[], verdict=none) %}
    {% set model = ref('lanewatch', mart) %}
    {{ config(tags=['lanewatch_guarantee']) }}
    {{ lanewatch.run_after_every_model() }}

    select 'unique key' as guarantee
    where exists (select 1 from {{ model }} group by {{ key | join(', ') }} having count(*) > 1)

    {% for expression in holds %}
        union all
        select {{ lanewatch.literal(expression) }} as guarantee
        where exists (select 1 from {{ model }} where not coalesce({{ expression }}, false))
    {% endfor %}

    {% if verdict %}
        {% set topic, status, reason = (verdict + [lanewatch.null_as('text')])[:3] %}
        union all
        select 'accepted values' as guarantee
        from (select distinct {{ status }} as status, {{ reason }} as reason from {{ model }}) as given
        left join (select * from {{ ref('lanewatch', 'vocabulary') }}) as known
            on known.topic = '{{ topic }}' and given.status = known.status
            and coalesce(given.reason, '') = coalesce(known.reason, '')
        where known.status is null
    {% endif %}
{% endmacro %}
