{#-
    An aggregate: whether a group has enough sizes to tell what stays the same beside them from what
    changes with them. That takes three sizes, which span 20 characters or more.
-#}
{% macro sizes_vary(size) -%}
    (count(distinct {{ size }}) >= 3 and max({{ size }}) - min({{ size }}) >= 20)
{%- endmacro %}
