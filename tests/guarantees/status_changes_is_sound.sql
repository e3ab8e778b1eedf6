{{ lanewatch.guarantees(
    'status_changes',
    key=['lane', 'build_number'],
    holds=['previous_status is distinct from status'],
) }}
