{{ lanewatch.guarantees(
    'stack_lane_coverage',
    key=['stack', 'lane'],
    verdict=['coverage', 'status', 'reason'],
) }}
