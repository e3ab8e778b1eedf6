{{ lanewatch.guarantees(
    'rule_status',
    key=['rule'],
    holds=[
        "(status = 'not_checked') = (reason is not null)",
    ],
) }}
