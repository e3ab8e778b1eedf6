{{ lanewatch.guarantees(
    'lane_liveness',
    key=['lane'],
    verdict=['lane', 'status', 'reason'],
    holds=[
        "status <> 'live' or log_rows > 0",
    ],
) }}
