{#- The SQLite database of Arize Phoenix, as of version 20. See docs/traces.md. -#}
{% macro phoenix_preset(engine, prefix) %}
    {{ return({
        'title': 'Phoenix',
        'engines': [],
        'stores': {'traces': {'file': 'phoenix.db', 'format': 'phoenix'}},
        'traces': {'store': 'traces'},
        'shows': [
            'Which tools, retrievers and memories are offered, used, failing or stopped, in each project.',
            'Whether what they fetched reached the model, where the traces record content.',
        ],
        'cannot_show': [
            'Run modes that share a project: Phoenix does not keep service.name.',
            'Receipts, saves and memories that were written: traces hold none. Add their store with --store.',
        ],
    }) }}
{% endmacro %}
