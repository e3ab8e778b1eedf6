{{ lanewatch.guarantees(
    'shift_days',
    key=['install_id', 'measure', 'subject', 'day'],
    holds=['sample_size > 0 and value >= 0'],
) }}
