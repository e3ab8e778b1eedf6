{{ lanewatch.skip_test_without('traces') }}

{{ lanewatch.guarantees(
    lane_calls=dict(
        key=['turn_id', 'call_id'],
        holds=[
            'items_delivered is null or items_delivered <= items_fetched',
            "delivery <> 'dropped' or (items_fetched > 0 and items_delivered = 0)",
        ],
        verdict=['delivery', 'delivery', 'reason'],
    ),
    lane_delivery=dict(
        key=['stack', 'lane'],
        holds=[
            'coalesce(calls, 0) = failed_calls + empty_calls + reached_calls + partly_calls'
            ~ ' + dropped_calls + unknown_calls',
        ],
    ),
    model_calls=dict(
        key=['turn_id', 'span_id'],
        holds=['prompt_chars is null or prompt_chars >= system_chars + history_chars + result_chars'],
        verdict=['model_call', 'outcome', 'reason'],
    ),
    trace_coverage=dict(
        key=['stack', 'version', 'aspect'],
        holds=['spans_missed = 0 or reason is not null'],
    ),
) }}
