{#- For each measure of traced calls, when a row of int_lanewatch__deliveries is a bad trial. -#}
{% macro bad_calls() %}
    {{ return({
        'failed_runs': "delivery = 'failed'",
        'error_text_calls': 'reads_like_error',
        'repeated_error_calls': 'repeats_error',
        'dropped_calls': "delivery = 'dropped'",
        'partial_calls': "(delivery = 'dropped' or verdict = 'partly')",
        'cut_calls': 'is_truncated',
        'garbled_calls': "reason = 'garbled'",
    }) }}
{% endmacro %}
