{#- The only keys of an event's `meta` that are read. The others can hold user text. -#}
{% macro meta_keys() %}
    {{ return(['stack', 'state', 'slot', 'evicted_tok', 'derive', 'unlogged_chars', 'items']) }}
{% endmacro %}
