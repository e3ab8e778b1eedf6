{#- The logs that Codex keeps of its sessions. See docs/coding-agents.md. -#}
{% macro codex_preset(engine, prefix) %}
    {{ return({
        'title': 'Codex',
        'engines': [],
        'stores': {'codex': {'file': '~/.codex, or a folder of its logs', 'format': 'codex'}},
        'traces': {'store': 'codex'},
        'slices': ['project'],
        'shows': [
            'Whether AGENTS.md was cut, and which MCP servers fail, in each mode and project.',
            'Which skills are offered and never used, and what they add to each prompt.',
        ],
        'cannot_show': [
            'Hooks, and which MCP servers started: Codex does not log them.',
            'Whether a rule was obeyed, or a skill was needed.',
        ],
    }) }}
{% endmacro %}
