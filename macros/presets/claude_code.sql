{#- The logs that Claude Code keeps of its sessions. See docs/coding-agents.md. -#}
{% macro claude_code_preset(engine, prefix) %}
    {{ return({
        'title': 'Claude Code',
        'engines': [],
        'stores': {'claude_code': {'file': '~/.claude, or a folder of its logs', 'format': 'claude-code'}},
        'traces': {'store': 'claude_code'},
        'slices': ['project'],
        'shows': [
            'Which hooks and MCP servers fail, and which servers have vanished, in each mode and project.',
            'Whether what a hook or a rules file adds was cut.',
            'Which skills, agents and servers are offered and never used, and what they add to each prompt.',
        ],
        'cannot_show': [
            'That a hook has stopped: one that prints nothing leaves no record.',
            'Whether a rule was obeyed, or a skill was needed.',
        ],
    }) }}
{% endmacro %}
