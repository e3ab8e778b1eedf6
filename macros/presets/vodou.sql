{#-
    Vodou, after the public schema of VodouAI/OS. Message text is only ever tested inside the store.
    The scan leaves out two consoles that are not shipped, the updater's copy of the tree, the blog's
    scripts, whose LANE is a kind of post, and a test harness.
-#}
{% macro vodou_preset(engine, prefix) %}
    {% set is_readable -%}
        case when length(content) >= 8 and content <> '[stream-aborted]' then 1 else 0 end
    {%- endset %}
    {% set is_placeholder -%}
        case when role = 'assistant' and substr(content, 1, 28) = '(saved to Vodou memory from ' then 1 else 0 end
    {%- endset %}

    {{ return({
        'title': 'Vodou',
        'stores': {
            'core': {'file': 'vodou-core.db', 'holds': ['turn_events.lane', 'metadata.key']},
            'gateway': {
                'file': 'MCP-servers/Vodou-Console/gateway.db',
                'moved_by': 'GATEWAY_DB_PATH',
                'holds': ['gateway_conversations.source', 'gateway_messages.conversation_id'],
            },
            'memory': {'file': 'memory.db', 'holds': ['memory_chunks.created_at'], 'optional': true},
        },
        'install': {
            'marks': ['vodou-core.db', 'MCP-servers/Vodou-Console'],
            'unshipped_endings': ['.rs'],
            'known_findings': [
                {
                    'rule': 'lane_over_budget',
                    'subjects': ['turn_tag', 'convo_recall', 'scope', 'bridge_offer'],
                    'reason': 'Vodou ships this lane with a fixed text that is longer than its budget.',
                },
                {
                    'rule': 'launcher_silent',
                    'subjects': [
                        'install-prebuilt.sh',
                        'MCP-servers/Vodou-Console/scripts/install-launchd.sh',
                        'MCP-servers/brain/src/index.ts',
                    ],
                    'reason': 'Vodou lists this file because it starts a process, and ships it with no stack.',
                },
            ],
        },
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
                    'is_readable': {'sql': is_readable, 'needs': ['content']},
                    'is_placeholder': {'sql': is_placeholder, 'needs': ['role', 'content']},
                },
            },
            'extractions': {
                'store': 'core',
                'table': 'extraction_queue',
                'columns': {'save_id': 'conversation_id', 'state': 'state', 'error': none},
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
            'exclude': [
                'MCP-servers/ExecDesk-Console/',
                'MCP-servers/Vodou-Console-NEW/',
                'update_staging/',
                '**/scripts/blog/',
                'gateway-memory-shipgate.py',
            ],
            'ignore_lanes': ['web', 'manual'],
        },
        'seeds': {
            'entry_paths': [
                {'source': 'gateway', 'stack': 'web', 'writes_receipts': 'true'},
                {'source': 'hook', 'stack': 'headless', 'writes_receipts': 'false'},
                {'source': 'capture', 'writes_receipts': 'false'},
                {'source': 'mcp', 'stack': 'mcp', 'writes_receipts': 'false'},
            ],
            'budget_units': [
                {'lane': 'memory', 'unit': 'tokens'},
                {'lane': 'tool_results', 'unit': 'tokens'},
                {'lane': 'skill', 'unit': 'tokens'},
                {'lane': 'rolling_summary', 'unit': 'tokens'},
                {'lane': 'texting_style', 'unit': 'tokens'},
            ],
            'provenance_cuts': [{'key': 'memory_source'}, {'key': 'receipt_lanes'}, {'key': 'receipt_turn'}],
            'waivers': [
                {
                    'rule': 'receipt_claim_not_logged',
                    'subject': 'hook_*',
                    'reason': 'A receipt may hold hook_memory or hook_intent where the log does not.',
                },
            ],
        },
        'labels': {
            'ChatGPT': ['capture:web:chatgpt*', 'capture:web:chat.openai*'],
            'Claude': ['capture:web:claude*'],
            'Character.AI': ['capture:web:character*'],
            'Gemini': ['capture:web:gemini*'],
            'Perplexity': ['capture:web:perplexity*'],
            'Grok': ['capture:web:grok*'],
            'Copilot': ['capture:web:copilot*'],
            'DeepSeek': ['capture:web:deepseek*'],
            'Claude Code': ['capture:ide:claude*'],
            'Cursor': ['capture:ide:cursor*'],
            'Codex': ['capture:ide:codex*'],
            'Browser capture': ['capture:web:*'],
            'Editor capture': ['capture:ide:*'],
            'Saved by you': ['capture:manual:*'],
            'Your own API key': ['capture:byok:*', 'openai-compat'],
            'Imported': ['import:*'],
        },
    }) }}
{% endmacro %}
