{#-
    An id without what exports and spreadsheets add or take away: letter case, separators and leading
    zeros. Equal loose ids are a reason for doubt, and never a link.
-#}
{% macro loose_id(id) -%}
    trim(leading '0' from translate(lower({{ id }}), {{ lanewatch.literal(' \t\r\u00a0,._-{}"\'') }}, ''))
{%- endmacro %}


{#- A long number that a spreadsheet has rounded, such as 1.23457E+11. -#}
{% macro is_rounded_id(id) -%}
    {{ lanewatch.matches(id, '^[0-9]([.,][0-9]+)?[eE][+][0-9]+$') }}
{%- endmacro %}
