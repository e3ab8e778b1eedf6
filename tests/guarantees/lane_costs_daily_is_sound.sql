{{ lanewatch.guarantees(
    'lane_costs_daily',
    key=['stack', 'lane', 'day'],
) }}
