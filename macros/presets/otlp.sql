{#- Files of spans: OTLP JSON, or a download from Jaeger or Tempo. See docs/traces.md. -#}
{% macro otlp_preset(engine, prefix) %}
    {{ return({
        'title': 'OpenTelemetry traces',
        'engines': [],
        'stores': {'traces': {'file': 'a file or a folder of OTLP JSON', 'format': 'otlp'}},
        'traces': {'store': 'traces'},
        'shows': [
            'Which tools, retrievers and memories are offered, used, failing or stopped, in each service.name.',
            'Whether what they fetched reached the model, where the traces record content.',
        ],
        'cannot_show': [
            'Receipts, saves and memories that were written: traces hold none. Add their store with --store.',
        ],
    }) }}
{% endmacro %}
