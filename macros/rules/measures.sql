{#- The columns of a period that the detectors sum over a baseline and over a span. -#}
{% macro period_sums() %}
    {{ return(['days', 'trials', 'amount', 'mean_squares', 'step_squares', 'trial_squares']) }}
{% endmacro %}


{#- The entropy of a share, in nats. It is 0 at both ends, where the logarithm has no value. -#}
{% macro entropy(share) -%}
    (-{{ share }} * ln(greatest({{ share }}, 1e-12)) - (1 - {{ share }}) * ln(greatest(1 - {{ share }}, 1e-12)))
{%- endmacro %}


{#- A measure's mean in its `unit`. The nudge makes every engine round an exact half upwards. -#}
{% macro measure_value(mean) -%}
    cast(
        case when unit = 'percent' then 100 * {{ mean }} else least(exp({{ mean }}), 1e15) end + 1e-7
        as decimal(18, 2)
    )
{%- endmacro %}
