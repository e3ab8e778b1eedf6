{{ lanewatch.guarantees(
    'lane_calls',
    key=['turn_id', 'call_id'],
    holds=[
        'items_delivered is null or items_delivered <= items_fetched',
        "delivery <> 'dropped' or (items_fetched > 0 and items_delivered = 0)",
    ],
    verdict=['delivery', 'delivery', 'reason'],
) }}
