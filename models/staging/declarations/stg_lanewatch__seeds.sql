-- One row per seed that the project supplies (with no content), and one per row of a seed that a
-- registry feeds, in the form of stg_lanewatch__registry_rows.

{% set seeds = lanewatch.seed_columns() %}
{% set supplied = [] %}
{% for name in seeds if lanewatch.seed_name(name) %}
    {% do supplied.append([name, none]) %}
{% endfor %}

{{ lanewatch.literal_rows({'seed': 'text', 'content': 'text'}, supplied) }}

{% for name, spec in seeds.items() if spec['from'] not in ('hand', 'scan') %}
    union all

    select
        '{{ name }}' as seed,
        {% for column in spec.columns %}
            {{ '||' if not loop.first }} coalesce({{ column }}, '') || '|'
        {% endfor %}
            as content
    from ({{ lanewatch.seed_rows(name) }}) as seeded
{% endfor %}
