{#- The vars of the synthetic demo. They apply only when lanewatch is the root project. -#}
{% macro demo_settings() %}
    {{ return({
        'mode': 'standalone',
        'preset': 'vodou',
        'as_of': '2026-08-30 12:00:00',
        'stores': {
            'core': {'path': 'state/demo/vodou-core.db'},
            'gateway': {'path': 'state/demo/MCP-servers/Vodou-Console/gateway.db'},
            'memory': {'path': 'state/demo/memory.db'},
        },
        'registries': {
            'lanes': 'demo/lanes.toml',
            'stacks': 'demo/stacks.toml',
            'processes': 'demo/processes.toml',
        },
        'scan': {'trees': ['demo']},
    }) }}
{% endmacro %}
