{{ lanewatch.guarantees(
    'vocabulary',
    key=['topic', 'status', 'reason'],
    holds=['label is not null and meaning is not null'],
) }}
