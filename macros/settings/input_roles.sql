{#-
    The roles that a store's tables can play, in the order in which they are read: a save is never
    seen as read before its memories are, nor a turn as ended before its receipt is.

    tables, columns: the names that are recognised without a mapping. An empty list means that the
    column has to be mapped by hand. values: what each value means; a trailing * matches any rest.
    extra: columns that only add detail. They are never reported as missing, and of several
    recognised names the first in the list is taken. is_sliced: whether the role carries slices.
    The roles of traces come last, from `trace_roles`.
-#}
{% macro input_roles() %}
    {% set version = ['app_version', 'agent_version', 'service_version', 'version', 'release'] %}
    {% set model = ['model', 'model_name', 'model_id', 'llm_model'] %}
    {% set error = ['error', 'last_error', 'error_message', 'processing_error', 'extraction_error'] %}
    {% set errors = {'none': ['0', 'false', 'none', 'null', 'ok', '{}', '[]'], 'failed': ['*']} %}
    {% set roles = {
        'events': {
            'tables': ['turn_events', 'events', 'prompt_parts'],
            'required': ['lane', 'at'],
            'extra': ['version', 'model', 'items', 'raw_chars', 'truncated', 'conversation_id', 'tokens'],
            'is_sliced': true,
            'columns': {
                'install_id': [],
                'id': ['id'],
                'lane': ['lane'],
                'at': ['at', 'created_at'],
                'turn_id': ['turn_id'],
                'seq': ['seq'],
                'kind': ['kind'],
                'source': ['source', 'entry_path'],
                'stack': ['stack'],
                'chars': ['chars'],
                'state': ['state'],
                'meta': ['meta'],
                'version': version,
                'model': model,
                'items': ['item_count', 'items_count', 'num_items', 'n_items', 'items'],
                'raw_chars': ['raw_chars', 'original_chars'],
                'truncated': ['truncated', 'is_truncated', 'was_truncated'],
                'conversation_id': ['conversation_id', 'session_id', 'thread_id'],
                'tokens': ['tokens', 'token_count', 'num_tokens', 'n_tokens'],
            },
            'values': {
                'kind': {
                    'inject': ['inject'],
                    'start': ['turn/start'],
                    'end': ['turn/end'],
                    'other': ['user/*', 'assistant/*', 'tool/*', 'request', 'receipt'],
                },
                'state': {
                    'failed': ['degraded*', 'failed*', 'error*', 'timeout*'],
                    'evicted': ['evicted*'],
                    'over_budget': ['over_budget*'],
                },
            },
        },
        'receipts': {
            'tables': ['turn_receipts', 'receipts'],
            'required': ['at'],
            'columns': {
                'install_id': [],
                'id': ['id'],
                'at': ['at', 'created_at'],
                'turn_id': ['turn_id'],
                'lanes': ['lanes'],
            },
            'values': {},
        },
        'saves': {
            'tables': ['saved_items', 'saves'],
            'required': ['id', 'saved_at'],
            'extra': ['version', 'model', 'content_hash', 'size', 'state', 'error'],
            'is_sliced': true,
            'columns': {
                'install_id': [],
                'id': ['id'],
                'saved_at': ['saved_at', 'created_at'],
                'source': ['source'],
                'processed_at': ['processed_at'],
                'deleted_at': ['deleted_at'],
                'version': version,
                'model': model,
                'content_hash': ['content_hash', 'content_sha256', 'sha256', 'checksum', 'hash'],
                'size': ['size', 'chunk_count', 'message_count'],
                'state': ['extraction_status', 'processing_status', 'state', 'status'],
                'error': error,
            },
            'values': {
                'state': {
                    'done': ['done', 'ok', 'complete*', 'processed', 'succe*', 'extracted', 'indexed'],
                    'failed': ['fail*', 'err*', 'timeout*', 'timed*'],
                },
                'error': errors,
            },
        },
        'watermark': {
            'tables': ['watermark'],
            'required': ['last_id'],
            'columns': {'install_id': [], 'last_id': ['last_id', 'value']},
            'values': {},
        },
        'messages': {
            'tables': ['gateway_messages', 'messages'],
            'required': ['save_id'],
            'columns': {
                'install_id': [],
                'id': ['id'],
                'save_id': ['save_id', 'conversation_id'],
                'role': ['role'],
                'is_readable': [],
                'is_placeholder': [],
            },
            'values': {
                'role': {'prompt': ['user'], 'reply': ['assistant'], 'unread': ['system', 'tool']},
            },
        },
        'extractions': {
            'tables': ['extraction_queue', 'extractions'],
            'required': ['save_id', 'state'],
            'extra': ['version', 'model', 'error'],
            'columns': {
                'install_id': [],
                'save_id': ['save_id', 'conversation_id'],
                'state': ['state', 'status'],
                'facts_written': ['facts_written'],
                'span_end': ['span_end'],
                'created_at': ['created_at'],
                'updated_at': ['updated_at'],
                'version': version,
                'model': model,
                'error': error,
            },
            'values': {
                'error': errors,
                'state': {
                    'done': ['done'],
                    'failed': ['failed*'],
                    'waiting': ['pending', 'extracting'],
                    'deferred': ['skipped'],
                },
            },
        },
        'memories': {
            'tables': ['derived_chunks', 'memory_chunks', 'memories'],
            'required': ['created_at'],
            'extra': ['kind'],
            'is_sliced': true,
            'columns': {
                'install_id': [],
                'created_at': ['created_at'],
                'save_id': ['save_id', 'source_id', 'source_ref'],
                'scope': ['scope'],
                'archived': ['archived'],
                'invalid_at': ['invalid_at'],
                'kind': ['kind', 'memory_type', 'fact_type', 'type'],
            },
            'values': {'scope': {'from_save': ['*']}},
        },
        'memory_writes': {
            'tables': [],
            'required': ['created_at'],
            'columns': {'install_id': [], 'created_at': ['created_at']},
            'values': {},
        },
    } %}
    {{ return(dict(roles, **lanewatch.trace_input_roles())) }}
{% endmacro %}
