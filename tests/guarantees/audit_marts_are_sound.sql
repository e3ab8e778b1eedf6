{{ lanewatch.guarantees(
    findings=dict(
        key=['rule', 'subject'],
        holds=[
            'subject is not null and message is not null and fix is not null',
            "severity in ('error', 'warn', 'info')",
        ],
    ),
    finding_evidence=dict(
        key=['rule', 'subject', 'install_id', 'turn_id', 'save_id'],
        holds=['rule is not null and subject is not null', '(turn_id is null) <> (save_id is null)'],
    ),
    rule_status=dict(
        key=['rule'],
        holds=[
            "(status = 'not_checked') = (reason is not null)",
            "never_configured is null or status = 'not_checked'",
        ],
    ),
    shifts=dict(
        key=['install_id', 'measure', 'subject'],
        holds=[
            'since_at <= until_at and count_after > 0 and value_after is not null',
            "unit <> 'percent' or bad_after between 1 and count_after",
        ],
    ),
    shift_days=dict(
        key=['install_id', 'measure', 'subject', 'day'],
        holds=['sample_size > 0 and value >= 0'],
    ),
    lane_changes=dict(
        key=['install_id', 'stack', 'version', 'subject'],
        holds=['version <> previous_version', 'count_after > 0'],
        verdict=['change', 'change'],
    ),
    incidents=dict(
        key=['rule', 'subject', 'started_at'],
        holds=['coalesce(ended_at >= started_at, true)'],
    ),
    finding_history=dict(
        key=['rule', 'subject', 'opened_in_build'],
    ),
    build_history=dict(
        key=['build_number'],
    ),
    status_changes=dict(
        key=['lane', 'build_number'],
        holds=['previous_status is distinct from status'],
    ),
    vocabulary=dict(
        key=['topic', 'status', 'reason'],
        holds=['label is not null and meaning is not null'],
    ),
    source_health=dict(
        key=['input'],
        holds=[
            "status in ('ok', 'empty', 'missing', 'not_configured')",
        ],
    ),
) }}
