{{ lanewatch.guarantees(
    'lane_delivery',
    key=['stack', 'lane'],
    holds=[
        'coalesce(calls, 0) = failed_calls + empty_calls + reached_calls + partly_calls'
        ~ ' + dropped_calls + unknown_calls',
    ],
) }}
