-- The view turn_lanes is too long to read in every build. Its key follows from those of its parts.

{{ lanewatch.guarantees(
    turn_reconciliation=dict(
        key=['install_id', 'turn_id', 'case when turn_id is null then receipt_id end'],
        verdict=['turn', 'status', 'reason'],
    ),
    receipt_log_gaps=dict(
        key=['install_id', 'turn_id', 'lane'],
        holds=[
            "direction in ('receipt_only', 'log_only')",
        ],
    ),
    unlogged_turns=dict(
        key=['turn_id', 'install_id'],
        holds=['turn_id is not null'],
    ),
    int_lanewatch__turn_masks=dict(key=['install_id', 'turn_id', 'word']),
    int_lanewatch__lane_terms=dict(key=['stack', 'lane']),
    provenance_keys=dict(
        key=['install_id', 'key'],
        verdict=['key', 'shape'],
    ),
    provenance_daily=dict(
        key=['key', 'day', 'install_id'],
        holds=['day is not null', 'with_key + without_key > 0'],
    ),
) }}
