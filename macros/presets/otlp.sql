{#- Files of spans: OTLP, or a product's export. See docs/traces.md and docs/exports.md. -#}
{% macro otlp_preset(engine, prefix) %}
    {{ return({
        'title': "traces (OpenTelemetry's, or a vendor's export)",
        'engines': [],
        'stores': {'traces': {'file': 'a file or a folder of OTLP or of exported traces', 'format': 'otlp'}},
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
