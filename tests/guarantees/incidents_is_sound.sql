{{ lanewatch.guarantees(
    'incidents',
    key=['rule', 'subject', 'started_at'],
    holds=['coalesce(ended_at >= started_at, true)'],
) }}
