{{ lanewatch.guarantees(
    'turn_reconciliation',
    key=['install_id', 'turn_id', 'case when turn_id is null then receipt_id end'],
    verdict=['turn', 'status', 'reason'],
) }}
