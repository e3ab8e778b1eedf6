{{ lanewatch.guarantees(
    'scan_coverage',
    key=['language', 'outcome', 'path'],
    holds=['outcome is not null', 'file_count > 0 or path is not null'],
) }}
