{{ lanewatch.guarantees(
    'lane_producers',
    key=['lane', 'path', 'line'],
    holds=[
        "kind in ('producer', 'mention')",
    ],
) }}
