-- One row per call of a tool, a retriever or a memory, with what the loader counted of its result
-- in the model inputs after it.

{{ lanewatch.trace_rows('trace_calls', {
    'turn_id': 'text', 'call_id': 'text', 'stack': 'text', 'lane': 'text', 'version': 'text',
    'model': 'text', 'called_at': 'timestamp', 'is_tool': 'boolean', 'is_failed': 'boolean',
    'is_nested': 'boolean', 'chars': 'bigint', 'items_fetched': 'bigint', 'items_whole': 'bigint',
    'items_in_part': 'bigint', 'items_unclear': 'bigint', 'items_without_text': 'bigint',
    'items_faint': 'bigint', 'other_system_chars': 'bigint',
    'is_result_hidden': 'boolean', 'is_result_cut': 'boolean', 'is_blanked': 'boolean',
    'has_no_later_input': 'boolean', 'has_hidden_input': 'boolean', 'has_cut_input': 'boolean',
    'has_missing_spans': 'boolean',
}) }}
