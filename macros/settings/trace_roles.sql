{#-
    The roles of traces, with the form of each column. This is their one definition: what Python
    measures, the raw tables, `lanewatch measure` and staging all follow it. `trace_role_words` says what
    each column means.

    key: what makes two rows one, as when a trace was measured twice.
-#}
{% macro trace_roles() %}
    {% set of_turn = {'turn_id': 'id', 'trace_id': 'id'} %}
    {{ return({
        'trace_turns': {
            'required': ['turn_id', 'started_at'],
            'is_sliced': true,
            'forms': dict(of_turn, **{
                'conversation_id': 'id', 'stack': 'name', 'version': 'name', 'model': 'name',
                'started_at': 'time', 'ended_at': 'time',
                'is_closed': 'flag', 'missing_parents': 'number', 'has_model_call': 'flag',
                'has_system': 'flag', 'system_chars': 'number', 'shows_asks': 'flag',
                'unrendered_chars': 'number',
            }),
        },
        'trace_model_calls': {
            'required': ['turn_id', 'model_call_id', 'called_at'],
            'key': ['trace_id', 'model_call_id'],
            'forms': dict(of_turn, **{
                'model_call_id': 'id', 'called_at': 'time', 'model': 'name',
                'agent': 'name', 'is_nested': 'flag', 'offers_checksum': 'number',
                'system_checksum': 'number',
                'is_failed': 'flag', 'is_cancelled': 'flag',
                'shows_input': 'flag', 'is_input_cut': 'flag', 'has_stored_input': 'flag',
                'input_tokens': 'number', 'cached_tokens': 'number', 'output_tokens': 'number',
                'system_chars': 'number', 'history_chars': 'number', 'request_chars': 'number',
                'step_chars': 'number', 'result_chars': 'number', 'definition_chars': 'number',
                'reply_chars': 'number', 'ends_with_result': 'flag',
                'exchanges': 'number', 'last_answer_chars': 'number',
                'repeated_exchanges': 'number', 'repeated_request_chars': 'number',
                'extra_copies': 'number', 'extra_chars': 'number',
            }),
        },
        'trace_calls': {
            'required': ['turn_id', 'call_id', 'lane', 'called_at'],
            'key': ['trace_id', 'call_id'],
            'forms': dict(of_turn, **{
                'call_id': 'id', 'lane': 'name', 'called_at': 'time',
                'is_failed': 'flag', 'is_nested': 'flag', 'chars': 'number', 'items_fetched': 'number',
                'span_id': 'id', 'code_location': 'name', 'runs_each': 'name',
                'is_declined': 'flag', 'is_caller_error': 'flag', 'is_on_demand': 'flag', 'is_write': 'flag',
                'error_checksum': 'number', 'arguments_checksum': 'number', 'unrendered_chars': 'number',
                'delivered_chars': 'number', 'is_cut_short': 'flag', 'is_cut_by_design': 'flag',
                'placed_chars': 'number', 'chars_read': 'number',
                'system_placed_chars': 'number', 'system_chars_read': 'number',
                'is_result_hidden': 'flag', 'is_result_cut': 'flag',
                'has_no_later_input': 'flag', 'has_hidden_input': 'flag', 'has_cut_input': 'flag',
                'has_unrecorded_input': 'flag', 'has_unread_input': 'flag', 'has_missing_spans': 'flag',
                'longest_chars': 'number', 'longest_bytes': 'number', 'longest_values': 'number',
                'has_cut_mark': 'flag', 'has_open_end': 'flag',
                'idle_ms': 'number', 'last_idle_ms': 'number', 'is_answer_traced': 'flag',
                'tokens_gained': 'number', 'bytes_gained': 'number', 'parts_gained': 'number',
                'other_system_chars': 'number', 'other_system_checksum': 'number',
                'documents_checksum': 'number',
                'other_message_chars': 'number', 'labelled_words': 'number', 'longest_word': 'number',
            }),
        },
        'trace_offers': {
            'required': ['turn_id', 'lane'],
            'forms': {
                'turn_id': 'id', 'lane': 'name', 'is_offered': 'flag', 'lacks_span': 'flag',
                'is_unavailable': 'flag', 'is_asked_in_vain': 'flag', 'is_for_all_stacks': 'flag',
                'is_declared': 'flag',
                'definition_chars': 'number', 'prompts_offered': 'number',
            },
        },
        'trace_aspects': {
            'required': ['turn_id', 'aspect', 'seen_at'],
            'key': ['turn_id', 'stack', 'aspect', 'recorder', 'gap', 'lane_kind'],
            'forms': dict(of_turn, **{
                'stack': 'name', 'version': 'name', 'seen_at': 'time', 'aspect': 'name',
                'recorder': 'name', 'gap': 'name', 'spans': 'number', 'lane_kind': 'name',
            }),
        },
        'trace_matches': {
            'required': ['turn_id', 'call_id', 'item'],
            'key': ['trace_id', 'call_id', 'item'],
            'forms': dict(of_turn, **{
                'call_id': 'id', 'item': 'number', 'bytes': 'number', 'words': 'number',
                'words_missing': 'number', 'words_quoted': 'number', 'words_refused': 'number',
                'is_under_id': 'flag', 'stand_in_words': 'number', 'stand_in_shared_words': 'number',
                'stand_in_checksum': 'number', 'is_stand_in_bracketed': 'flag',
                'new_words': 'number', 'copy_bytes': 'number', 'key_words': 'number',
                'shared_words': 'number', 'sentence_words': 'number',
                'system_shared_words': 'number', 'system_sentence_words': 'number',
                'chars_cut': 'number', 'has_main_field': 'flag', 'objects_added': 'number',
                'recorded_class': 'name',
            }),
        },
    }) }}
{% endmacro %}


{#- The same roles, as `input_roles` has them. A table and its columns go by their own names. -#}
{% macro trace_input_roles() %}
    {% set roles = lanewatch.trace_roles() %}
    {% for role, spec in roles.items() %}
        {% do spec.update({
            'tables': [role],
            'columns': dict(zip(spec.forms, spec.forms | batch(1))),
            'extra': ['trace_id', 'conversation_id', 'version', 'model'],
            'values': {},
        }) %}
    {% endfor %}
    {{ return(roles) }}
{% endmacro %}
