{#-
    Each seed, who keeps it, and its columns. A seed may leave out any column but the required ones.
    `lanewatch sync` writes those of a registry, and `lanewatch scan` those of the scan.
-#}
{% macro seed_columns() %}
    {{ return({
        'lanes': {
            'from': 'lanes',
            'required': ['lane'],
            'columns': ['lane', 'emits', 'budget', 'trust', 'priority', 'injector'],
            'extra': ['owner'],
        },
        'processes': {
            'from': 'processes',
            'required': ['process'],
            'columns': ['process', 'kind', 'port', 'port_env', 'is_optional'],
        },
        'stacks': {
            'from': 'stacks',
            'required': ['stack'],
            'columns': ['stack', 'exec_world', 'has_lanes_on', 'has_lanes_off'],
        },
        'stack_processes': {
            'from': 'stacks',
            'required': ['stack', 'process'],
            'columns': ['stack', 'process', 'is_optional'],
        },
        'stack_lanes': {
            'from': 'stacks',
            'required': ['stack', 'lane', 'listed_in'],
            'columns': ['stack', 'lane', 'listed_in'],
        },
        'stack_entrypoints': {
            'from': 'stacks',
            'required': ['stack', 'entrypoint'],
            'columns': ['stack', 'entrypoint'],
        },
        'provenance_cuts': {
            'from': 'hand',
            'required': ['key'],
            'columns': ['key', 'cut_at', 'note'],
            'extra': ['install_id'],
        },
        'known_dead_lanes': {'from': 'hand', 'required': ['lane'], 'columns': ['lane']},
        'retired_lanes': {
            'from': 'hand',
            'required': ['lane', 'retired_on'],
            'columns': ['lane', 'retired_on'],
        },
        'entry_paths': {
            'from': 'hand',
            'required': ['source'],
            'columns': ['source', 'stack', 'writes_receipts'],
        },
        'required_lanes': {
            'from': 'hand',
            'required': ['stack', 'lane'],
            'columns': ['stack', 'lane'],
        },
        'external_producers': {
            'from': 'hand',
            'required': ['lane'],
            'columns': ['lane', 'location'],
        },
        'budget_units': {'from': 'hand', 'required': ['lane', 'unit'], 'columns': ['lane', 'unit']},
        'waivers': {
            'from': 'hand',
            'required': ['rule', 'subject'],
            'columns': ['rule', 'subject', 'reason', 'expires_on'],
            'extra': ['is_exact'],
        },
        'scan_sites': {
            'from': 'scan',
            'required': ['lane', 'path'],
            'columns': ['lane', 'path', 'line', 'language', 'kind'],
        },
        'scan_launchers': {
            'from': 'scan',
            'required': ['path'],
            'columns': ['path', 'is_executable', 'launch_shape', 'line', 'exported_stack'],
        },
        'scan_files': {
            'from': 'scan',
            'required': ['outcome'],
            'columns': ['language', 'ending', 'outcome', 'file_count', 'path'],
        },
    }) }}
{% endmacro %}
