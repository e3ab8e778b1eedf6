{#-
    What a project must set up before a need can be met: an input role, `stores` (any role), `source`
    (a tree to scan), or something that it declares. A rule that lacks one of these does not concern
    that project. A need that only time or better data can meet, such as a baseline, has no line.
-#}
{% macro need_setups() %}
    {{ return({
        'stores': 'stores',
        'anything_to_read': 'stores',
        'rows': 'stores',
        'scan': 'source',
        'log': 'events',
        'turns': 'events',
        'sizes': 'events',
        'states': 'events',
        'traces': 'traces',
        'trace_coverage': 'traces',
        'receipts': 'receipts',
        'receipt_lanes': 'receipts',
        'saves': 'saves',
        'extractions': 'extractions',
        'keys': 'memories',
        'memories': 'memories',
        'memory_key': 'memories',
        'registry_files': 'registries',
        'declarations': 'lanes',
        'lanes': 'lanes',
        'stacks': 'stacks',
        'stack_terms': 'stacks',
        'processes': 'processes',
        'known_dead_lanes': 'known_dead_lanes',
        'required_lanes': 'required_lanes',
        'receipt_sources': 'entry_paths',
        'declared_cuts': 'provenance_cuts',
    }) }}
{% endmacro %}
