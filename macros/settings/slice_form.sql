{#-
    A slice's value is kept as it is written, like an id, if it is short and on one line. Anything
    longer may be a user's text. Among a role's columns, a slice goes by its name behind `prefix`.
-#}
{% macro slice_form() %}
    {{ return({
        'prefix': 'slice:',
        'max_length': 128,
        'pattern': '^[^\\s\ufffd]+( +[^\\s\ufffd]+){0,7}$',
        'otherwise': '(unreadable)',
    }) }}
{% endmacro %}
