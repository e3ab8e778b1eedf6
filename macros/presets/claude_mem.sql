{#-
    claude-mem. A session is `completed` also when its extractor failed, and a reply that is thrown away
    is `processed`, so nothing here maps a read that succeeded.
-#}
{% macro claude_mem_preset(engine, prefix) %}
    {% set sessions_with_schema %}
        select
            sessions.*,
            (
                select 'schema-' || max(migrations.version)
                from {{ prefix }}schema_versions as migrations
                where migrations.applied_at <= sessions.started_at
            ) as schema_version
        from {{ prefix }}sdk_sessions as sessions
    {% endset %}
    {% set session_columns = {
        'saved_at': 'started_at', 'source': 'platform_source', 'model': 'observed_model',
        'version': 'schema_version', 'processed_at': none, 'state': none,
    } %}

    {#- The key had another name in older stores. -#}
    {% set memories = [] %}
    {% for key in ['memory_session_id', 'sdk_session_id'] %}
        {% set query %}
            select
                memories.created_at,
                memories.kind,
                sessions.id as save_id
            from (
                select {{ key }}, created_at, 'observation' as kind from {{ prefix }}observations
                union all
                select {{ key }}, created_at, 'summary' from {{ prefix }}session_summaries
            ) as memories
            left join {{ prefix }}sdk_sessions as sessions on memories.{{ key }} = sessions.{{ key }}
        {% endset %}
        {% do memories.append({
            'store': 'claude_mem',
            'query': query,
            'columns': {'kind': 'kind'},
            'needs': ['sdk_sessions.' ~ key, 'observations.' ~ key, 'session_summaries.' ~ key],
        }) %}
    {% endfor %}

    {% set queue = {
        'store': 'claude_mem',
        'table': 'pending_messages',
        'needs': ['session_db_id', 'status'],
        'where': "status in ('pending', 'processing', 'failed')",
        'columns': {'save_id': 'session_db_id', 'state': 'status', 'created_at': 'created_at_epoch'},
        'values': {'state': {'waiting': ['pending', 'processing']}},
    } %}
    {#- Schema 33 is the first after the queue moved into the worker's memory. What it left is never read. -#}
    {% set queue_in_use = dict(
        queue,
        needs=queue.needs + ['schema_versions.version'],
        where=queue.where ~ ' and (select max(version) from ' ~ prefix ~ 'schema_versions) < 33'
    ) %}

    {{ return({
        'title': 'claude-mem',
        'engines': ['duckdb', 'postgres'],
        'stores': {
            'claude_mem': {
                'file': 'claude-mem.db',
                'holds': ['sdk_sessions.started_at_epoch', 'observations.created_at_epoch'],
            },
        },
        'inputs': {
            'saves': [
                {
                    'store': 'claude_mem',
                    'query': sessions_with_schema,
                    'needs': ['sdk_sessions.started_at', 'schema_versions.version', 'schema_versions.applied_at'],
                    'columns': session_columns,
                },
                {'store': 'claude_mem', 'table': 'sdk_sessions', 'columns': session_columns},
            ],
            'extractions': [queue_in_use, queue, none],
            'memories': memories + [{'store': 'claude_mem', 'table': 'observations', 'columns': {'save_id': none, 'kind': none}}],
        },
        'shows': [
            'Which sessions were kept, and how many observations and summaries each gave.',
            'That sessions go on while memories have stopped.',
        ],
        'cannot_show': [
            'That a session held nothing worth keeping. claude-mem marks a session completed even when its'
            ~ ' extractor failed, so a session with no memory is cant_tell, and never nothing.',
        ],
    }) }}
{% endmacro %}
