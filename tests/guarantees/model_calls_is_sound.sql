{{ lanewatch.guarantees(
    'model_calls',
    key=['turn_id', 'span_id'],
    holds=['prompt_chars is null or prompt_chars >= system_chars + history_chars + result_chars'],
    verdict=['model_call', 'outcome', 'reason'],
) }}
