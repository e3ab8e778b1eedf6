{#- The format of all that is kept between builds. Raise it when an older release would misread it. -#}
{% macro state_format() %}
    {{ return(3) }}
{% endmacro %}
