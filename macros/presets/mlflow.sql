{#- The SQLite database of MLflow, as of version 3. See docs/traces.md. -#}
{% macro mlflow_preset(engine, prefix) %}
    {{ return({
        'title': 'MLflow',
        'engines': [],
        'stores': {'traces': {'file': 'mlflow.db', 'format': 'mlflow'}},
        'traces': {'store': 'traces'},
        'shows': [
            'Which tools, retrievers and memories are offered, used, failing or stopped, in each experiment or service.',
            'Whether what they fetched reached the model, where the traces record content.',
        ],
        'cannot_show': [
            'Traces whose spans are kept as artifacts, outside the database.',
            'Receipts, saves and memories that were written: traces hold none. Add their store with --store.',
        ],
    }) }}
{% endmacro %}
