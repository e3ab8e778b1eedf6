{{ lanewatch.guarantees(
    'receipt_log_gaps',
    key=['install_id', 'turn_id', 'lane'],
    holds=[
        "direction in ('receipt_only', 'log_only')",
    ],
) }}
