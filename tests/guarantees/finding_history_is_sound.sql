{{ lanewatch.guarantees(
    'finding_history',
    key=['rule', 'subject', 'opened_in_build'],
) }}
