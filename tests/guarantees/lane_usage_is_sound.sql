{{ lanewatch.guarantees(
    'lane_usage',
    key=['lane', 'stack', 'day'],
) }}
