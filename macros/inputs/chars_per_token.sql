{#- About so many characters of English or code make a token. It serves where only one was recorded. -#}
{% macro chars_per_token() %}
    {{ return(4) }}
{% endmacro %}
