{{ lanewatch.guarantees(
    'source_health',
    key=['input'],
    holds=[
        "status in ('ok', 'empty', 'missing', 'not_configured')",
    ],
) }}
