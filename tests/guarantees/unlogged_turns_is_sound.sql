{{ lanewatch.guarantees(
    'unlogged_turns',
    key=['turn_id', 'install_id'],
    holds=['turn_id is not null'],
) }}
