{{ lanewatch.guarantees(
    'provenance_keys',
    key=['install_id', 'key'],
    verdict=['key', 'shape'],
) }}
