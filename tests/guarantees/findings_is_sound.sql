{{ lanewatch.guarantees(
    'findings',
    key=['rule', 'subject'],
    holds=[
        'subject is not null and message is not null and fix is not null',
        "severity in ('error', 'warn', 'info')",
    ],
) }}
