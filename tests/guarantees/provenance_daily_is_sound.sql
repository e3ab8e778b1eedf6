{{ lanewatch.guarantees(
    'provenance_daily',
    key=['key', 'day', 'install_id'],
    holds=['day is not null', 'with_key + without_key > 0'],
) }}
