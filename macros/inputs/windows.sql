{#- Events in any of the windows. The looser filter on the store's own column prunes partitions. -#}
{% macro events_in_windows(windows) -%}
    {%- set lengths = [] %}
    {%- for window in windows %}
        {%- do lengths.append(lanewatch.setting(window ~ '_days')) %}
    {%- endfor %}
    {%- set days = lengths | max -%}
    occurred_at > {{ lanewatch.as_of(days=days) }} and occurred_at <= {{ lanewatch.as_of() }}
    and partition_at > {{ lanewatch.as_of(days=days + 2) }}
{%- endmacro %}


{#- A count of the rows that meet a condition, or the sum of `amount` over them. Never NULL. -#}
{% macro total(condition, amount=1) -%}
    cast(coalesce(sum(case when {{ condition }} then {{ amount }} end), 0) as bigint)
{%- endmacro %}
