{{ lanewatch.guarantees(
    'rule_status',
    key=['rule'],
    holds=[
        "(status = 'not_checked') = (reason is not null)",
        "never_configured is null or status = 'not_checked'",
    ],
) }}
