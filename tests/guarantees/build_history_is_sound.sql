{{ lanewatch.guarantees(
    'build_history',
    key=['build_number'],
) }}
