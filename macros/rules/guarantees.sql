{#-
    The package's own guarantees about some marts, in one query, since dbt's cost is per test.
    It returns a row for each mart and guarantee that is broken. It is no generic test, because dbt
    would point that at a parent project's model of the same name.

    key: the columns that are unique together. holds: expressions that are true of every row.
    verdict: [topic, status column, reason column], whose values must be in the vocabulary.
-#}
{% macro guarantees() %}
    {{ config(tags=['lanewatch_guarantee']) }}
    {{ lanewatch.run_after_every_model() }}

    {% for mart, promised in kwargs.items() %}
        {% set model = ref('lanewatch', mart) %}
        {{ 'union all' if not loop.first }}
        select '{{ mart }}' as mart, 'unique key' as guarantee
        from (select 1 as found from {{ model }} group by {{ promised.key | join(', ') }} having count(*) > 1 limit 1) as twice

        {% for expression in promised.holds %}
            union all
            select '{{ mart }}' as mart, {{ lanewatch.literal(expression) }} as guarantee
            from (select 1 as found from {{ model }} where not coalesce({{ expression }}, false) limit 1) as broken
        {% endfor %}

        {% if promised.verdict %}
            {% set topic, status, reason = (promised.verdict + [lanewatch.null_as('text')])[:3] %}
            union all
            select '{{ mart }}' as mart, 'accepted values' as guarantee
            from (select distinct {{ status }} as status, {{ reason }} as reason from {{ model }}) as given
            left join (select * from {{ ref('lanewatch', 'vocabulary') }}) as known
                on known.topic = '{{ topic }}' and given.status = known.status
                and coalesce(given.reason, '') = coalesce(known.reason, '')
            where known.status is null
        {% endif %}
    {% endfor %}
{% endmacro %}
