{#- Events of the last days. The looser filter on the store's own column prunes partitions. -#}
{% macro events_since(days) -%}
    occurred_at > {{ lanewatch.as_of(days=days) }} and occurred_at <= {{ lanewatch.as_of() }}
    and partition_at > {{ lanewatch.as_of(days=days + 1) }}
{%- endmacro %}


{#- A count of the rows that meet a condition, or the sum of `amount` over them. Never NULL. -#}
{% macro total(condition, amount=1) -%}
    {%- if amount == 1 -%}
        count(case when {{ condition }} then 1 end)
    {%- else -%}
        cast(coalesce(sum(case when {{ condition }} then {{ amount }} end), 0) as bigint)
    {%- endif %}
{%- endmacro %}
