{{ lanewatch.skip_test_without('memory') }}

{{ lanewatch.guarantees(
    capture_outcomes=dict(
        key=['install_id', 'save_id'],
        verdict=['save', 'outcome', 'reason'],
        holds=[
            'save_id is not null and outcome is not null',
            "(memory_count is not null) = (outcome in ('kept', 'nothing'))",
            "outcome <> 'kept' or memory_count > 0",
        ],
    ),
) }}
