{{ lanewatch.guarantees(
    'turn_lanes',
    key=['install_id', 'turn_id', 'lane'],
    verdict=['turn_lane', 'status', 'reason'],
) }}
