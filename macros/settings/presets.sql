{#-
    Ready mappings. The Vodou one follows the public schema of VodouAI/OS, and expects stores named
    core, gateway and memory. Message text is only ever tested inside the store.
-#}
{% macro presets() %}
    {{ return({
        'vodou': {
            'inputs': {
                'events': {
                    'store': 'core',
                    'table': 'turn_events',
                    'columns': {'at': 'at', 'source': 'source'},
                },
                'receipts': {'store': 'core', 'table': 'turn_receipts', 'columns': {'at': 'at'}},
                'saves': {
                    'store': 'gateway',
                    'table': 'gateway_conversations',
                    'where': "source like 'capture:%' or source = 'openai-compat'",
                    'columns': {'saved_at': 'created_at'},
                },
                'watermark': {
                    'store': 'core',
                    'table': 'metadata',
                    'where': "key = 'gateway_memory_last_id'",
                    'columns': {'last_id': 'value'},
                },
                'messages': {
                    'store': 'gateway',
                    'table': 'gateway_messages',
                    'columns': {
                        'save_id': 'conversation_id',
                        'is_readable': {
                            'sql': "case when length(content) >= 8"
                                ~ " and content <> '[stream-aborted]' then 1 else 0 end",
                            'needs': ['content'],
                        },
                        'is_placeholder': {
                            'sql': "case when role = 'assistant'"
                                ~ " and substr(content, 1, 28) = '(saved to Vodou memory from '"
                                ~ " then 1 else 0 end",
                            'needs': ['role', 'content'],
                        },
                    },
                },
                'extractions': {
                    'store': 'core',
                    'table': 'extraction_queue',
                    'columns': {'save_id': 'conversation_id', 'state': 'state'},
                },
                'memories': {
                    'store': 'memory',
                    'table': 'memory_chunks',
                    'columns': {'save_id': 'source_ref'},
                    'values': {'scope': {'from_save': ['capture:*']}},
                },
            },
            'scan': {
                'stack_variable': 'VODOU_STACK',
                'exclude': ['MCP-servers/ExecDesk-Console/'],
                'ignore_lanes': ['web', 'manual'],
            },
        },
    }) }}
{% endmacro %}
