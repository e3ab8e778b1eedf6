-- One row per turn and tool that was offered to the model, or was asked for and has no span.

{{ lanewatch.trace_rows('trace_offers', {
    'turn_id': 'text', 'lane': 'text', 'is_offered': 'boolean', 'lacks_span': 'boolean',
}) }}
