{{ lanewatch.guarantees(
    'trace_coverage',
    key=['stack', 'version', 'aspect'],
    holds=['spans_missed = 0 or reason is not null'],
) }}
