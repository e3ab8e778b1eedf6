{#-
    Whether a time has not come yet, whatever `lanewatch_as_of` says. It asks the engine, since a store
    is written while a long build runs, and it allows five minutes between the two machines' clocks.
-#}
{% macro is_future(time) -%}
    {{ time }} > {{ lanewatch.add_minutes(lanewatch.instant_to_utc('current_timestamp'), 5) }}
{%- endmacro %}
