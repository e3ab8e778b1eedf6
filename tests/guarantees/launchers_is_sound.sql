{{ lanewatch.guarantees(
    'launchers',
    key=['path'],
    verdict=['launcher', 'status'],
) }}
