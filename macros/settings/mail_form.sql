{#-
    A mail address, in the syntax that Python and all engines share, and what is printed in its place:
    the prefix and the first digits of its MD5. An id may hold the address as a URL spells it.
-#}
{% macro mail_form() %}
    {% set letters = 'A-Za-z\u00c0-\u1fff\u3040-\ud7a3' %}
    {% set label = '[' ~ letters ~ '0-9-]+' %}
    {{ return({
        'address': '[' ~ letters ~ '0-9._%+-]{1,64}(?:@|%40)(?:' ~ label ~ '[.])+[' ~ letters ~ ']{2,}',
        'prefix': 'mail-',
        'digits': 10,
    }) }}
{% endmacro %}
