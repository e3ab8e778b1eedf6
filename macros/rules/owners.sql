{#- The owner that `lanewatch_owners` gives a finding's subject, or its lane. -#}
{% macro owner_of(subject, lane) -%}
    {%- set owners = lanewatch.setting('owners') %}
    {%- if (owners | list + owners.values() | list) | reject('string') | list %}
        {%- do lanewatch.refuse('owners', 'must give each pattern one owner, as in "cron/*": batch-team') %}
    {%- endif %}
    {%- set by_length = zip(owners | map('length'), owners) | sort(reverse=true) %}
    {%- for _, pattern in by_length %}
        {%- set like = lanewatch.literal(modules.re.sub('([!%_])', '!\\1', pattern) | replace('*', '%')) %}
        {{ 'case' if loop.first }}
        when {{ subject }} like {{ like }} escape '!' or {{ lane }} like {{ like }} escape '!'
            then {{ lanewatch.literal(owners[pattern]) }}
        {{ 'end' if loop.last }}
    {%- else %}
        {{ lanewatch.null_as('text') }}
    {%- endfor %}
{%- endmacro %}
