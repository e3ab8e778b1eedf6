{{ lanewatch.guarantees(
    event_kinds=dict(
        key=['kind', 'read_as'],
        holds=["read_as in ('inject', 'start', 'end', 'other')", 'row_count > 0'],
    ),
    lane_costs_daily=dict(
        key=['stack', 'lane', 'day'],
    ),
    lane_costs=dict(
        key=['stack', 'lane'],
        holds=['coalesce(prompt_share, 0) between 0 and 1', 'coalesce(definition_chars, 0) <= coalesce(chars, 0)'],
    ),
    lane_liveness=dict(
        key=['lane'],
        verdict=['lane', 'status', 'reason'],
        holds=[
            "status <> 'live' or log_rows > 0",
        ],
    ),
    lane_producers=dict(
        key=['lane', 'path', 'line'],
        holds=[
            "kind in ('producer', 'mention')",
        ],
    ),
    lane_usage=dict(
        key=['lane', 'stack', 'day'],
    ),
    launchers=dict(
        key=['path'],
        verdict=['launcher', 'status'],
    ),
    scan_coverage=dict(
        key=['language', 'outcome', 'path'],
        holds=['outcome is not null', 'file_count > 0 or path is not null'],
    ),
    stack_lane_coverage=dict(
        key=['stack', 'lane'],
        verdict=['coverage', 'status', 'reason'],
    ),
    stack_versions=dict(
        key=['stack', 'version'],
    ),
) }}
