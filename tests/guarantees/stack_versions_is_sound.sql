{{ lanewatch.guarantees(
    'stack_versions',
    key=['stack', 'version'],
) }}
