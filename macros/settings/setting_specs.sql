{#- Every var, without its `lanewatch_` prefix: what it takes, its one default, and its words in the reference. -#}
{% macro setting_specs() %}
    {{ return({
        'mode': {
            'takes': 'choice', 'choices': ['standalone', 'warehouse'], 'default': 'warehouse',
            'sets': '`standalone` loads, scans and publishes, and `init` sets it. `warehouse` reads tables in place.',
        },
        'preset': {
            'takes': 'preset', 'default': none,
            'sets': 'The preset that maps the store, or a list of several. Your own settings are merged over it.',
        },
        'preset_schema': {
            'takes': 'name', 'default': none,
            'sets': "In a warehouse, the schema of the preset's tables, if it is not the usual one or the target's.",
        },
        'stores': {
            'takes': 'mapping', 'default': {},
            'sets': 'Each store, as `name: {path: ..., optional: false}`. Relative paths start at the project.',
        },
        'inputs': {
            'takes': 'mapping', 'default': {},
            'sets': 'The mapping of tables and columns to roles.',
        },
        'slices': {
            'takes': 'columns', 'default': [],
            'sets': 'More columns to slice the alarms by. `--by COLUMN` writes it.',
        },
        'traces': {
            'takes': 'mapping', 'default': {},
            'sets': 'Which stores hold traces (`store`), and how to name their stacks (`stack_attribute`) and `lanes`.',
        },
        'registries': {
            'takes': 'mapping', 'default': {},
            'sets': 'The registry files, as `{lanes: ..., stacks: ..., processes: ...}`.',
        },
        'scan': {
            'takes': 'mapping', 'default': {},
            'sets': 'The trees and options of the source scanner.',
        },
        'seeds': {
            'takes': 'names', 'default': none,
            'sets': 'The seeds to use: a list, or a map such as `{lanes: agent_lanes}`. Unset, it is all that the project has, but those of the scan.',
        },
        'severity': {
            'takes': 'mapping', 'default': {},
            'sets': "A rule's severity, as `{launcher_silent: error}`.",
        },
        'owners': {
            'takes': 'mapping', 'default': {},
            'sets': 'Who owns the findings on each subject, as `{"cron/*": batch-team}`. The longest pattern wins, and an owner in the lane registry comes first.',
        },
        'turn_url': {
            'takes': 'url', 'default': none,
            'sets': "A turn's address in your tracing tool, with `{turn_id}` or `{trace_id}` in it. The report links ids to it.",
        },
        'as_of': {
            'takes': 'time', 'default': none,
            'sets': 'The time that ends every window, in UTC unless it has an offset. Unset, it is the start of the run.',
        },
        'time_zone': {
            'takes': 'zone', 'default': 'UTC',
            'sets': 'The IANA zone of stored times that name none.',
        },
        'date_order': {
            'takes': 'choice', 'choices': ['dmy', 'mdy'], 'default': none,
            'sets': '`dmy` or `mdy`, for dates such as 03/04/2026.',
        },
        'time_format': {
            'takes': 'time_format', 'default': none,
            'sets': 'A `strptime` format with a year, tried first on every stored time. Standalone only.',
        },
        'liveness_days': {
            'takes': 'whole', 'range': [1, 36500], 'default': 30,
            'sets': 'The window of `lane_liveness`.',
        },
        'stack_days': {
            'takes': 'whole', 'range': [1, 36500], 'default': 7,
            'sets': 'The window of `stack_lane_coverage` and `turn_lanes`.',
        },
        'usage_days': {
            'takes': 'whole', 'range': [1, 36500], 'default': 30,
            'sets': 'The window of `lane_usage`.',
        },
        'alert_days': {
            'takes': 'whole', 'range': [1, 36500], 'default': 7,
            'sets': 'How far back a rule counts a row as recent.',
        },
        'baseline_days': {
            'takes': 'whole', 'range': [7, 36500], 'default': 28,
            'sets': 'The history against which the alarms judge.',
        },
        'turn_grace_minutes': {
            'takes': 'whole', 'range': [0, 100000], 'default': 10,
            'sets': 'How long a turn or its receipt may be in flight.',
        },
        'stall_hours': {
            'takes': 'whole', 'range': [1, 100000], 'default': 24,
            'sets': 'How long a save may wait for the extractor.',
        },
        'leak_percent': {
            'takes': 'number', 'range': [0, 100], 'default': 1,
            'sets': 'The share of rows after a cut that may lack the key.',
        },
        'failing_percent': {
            'takes': 'number', 'range': [0, 100], 'default': 20,
            'sets': "The share of a lane's rows that may fail, where it has no better past.",
        },
        'late_days': {
            'takes': 'whole', 'range': [0, 36500], 'default': none,
            'sets': 'How late an event may arrive in a warehouse. With it, a build reads only recent days.',
        },
        'mirror_days': {
            'takes': 'whole', 'range': [1, 36500], 'default': none,
            'sets': 'How long the copy in `state/` keeps events. Unset, it keeps them for ever. Standalone only.',
        },
        'memory_limit_mb': {
            'takes': 'whole', 'range': [200, 100000000], 'default': 750,
            'sets': "DuckDB's memory in a standalone build. Past it, work spills to `state/`.",
        },
    }) }}
{% endmacro %}
