-- One row per file or database of traces: how many spans it gave, and what could not be read.

{{ lanewatch.trace_rows('trace_files', {
    'path': 'text', 'span_count': 'bigint', 'bad_records': 'bigint', 'problem': 'text',
}) }}
