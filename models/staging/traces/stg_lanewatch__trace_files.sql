-- One row per file or database of spans: how many it gave, and what could not be read.

{{ config(enabled=lanewatch.has_input('traces')) }}

{% set types = {
    'store': 'text', 'path': 'text', 'span_count': 'bigint', 'bad_records': 'bigint', 'problem': 'text'
} %}

{% if lanewatch.is_standalone() %}
    select {{ types | join(', ') }} from {{ lanewatch.from_span_stores('trace_bookmarks') }}
{% else %}
    {{ lanewatch.literal_rows(types, []) }}
{% endif %}
