{#- Every var, without its `lanewatch_` prefix: what it takes, and its one default. -#}
{% macro setting_specs() %}
    {{ return({
        'mode': {'takes': 'choice', 'choices': ['standalone', 'warehouse'], 'default': 'warehouse'},
        'preset': {'takes': 'preset', 'default': none},
        'preset_schema': {'takes': 'name', 'default': none},
        'stores': {'takes': 'mapping', 'default': {}},
        'inputs': {'takes': 'mapping', 'default': {}},
        'traces': {'takes': 'mapping', 'default': {}},
        'registries': {'takes': 'mapping', 'default': {}},
        'scan': {'takes': 'mapping', 'default': {}},
        'seeds': {'takes': 'names', 'default': none},
        'severity': {'takes': 'mapping', 'default': {}},
        'as_of': {'takes': 'time', 'default': none},
        'time_zone': {'takes': 'zone', 'default': 'UTC'},
        'date_order': {'takes': 'choice', 'choices': ['dmy', 'mdy'], 'default': none},
        'time_format': {'takes': 'time_format', 'default': none},
        'liveness_days': {'takes': 'whole', 'range': [1, 36500], 'default': 30},
        'stack_days': {'takes': 'whole', 'range': [1, 36500], 'default': 7},
        'usage_days': {'takes': 'whole', 'range': [1, 36500], 'default': 30},
        'alert_days': {'takes': 'whole', 'range': [1, 36500], 'default': 7},
        'baseline_days': {'takes': 'whole', 'range': [7, 36500], 'default': 28},
        'turn_grace_minutes': {'takes': 'whole', 'range': [0, 100000], 'default': 10},
        'stall_hours': {'takes': 'whole', 'range': [1, 100000], 'default': 24},
        'leak_percent': {'takes': 'number', 'range': [0, 100], 'default': 1},
        'failing_percent': {'takes': 'number', 'range': [0, 100], 'default': 20},
        'memory_limit_mb': {'takes': 'whole', 'range': [200, 100000000], 'default': 1100},
    }) }}
{% endmacro %}
