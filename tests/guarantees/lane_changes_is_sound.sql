{{ lanewatch.guarantees(
    'lane_changes',
    key=['install_id', 'stack', 'version', 'subject'],
    holds=['version <> previous_version', 'count_after > 0'],
    verdict=['change', 'change'],
) }}
