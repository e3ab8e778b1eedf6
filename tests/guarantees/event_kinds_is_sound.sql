{{ lanewatch.guarantees(
    'event_kinds',
    key=['kind', 'read_as'],
    holds=["read_as in ('inject', 'start', 'end', 'other')", 'row_count > 0'],
) }}
