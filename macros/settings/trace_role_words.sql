{#-
    What the roles of traces and their columns hold, for the reference. Columns that one sentence
    explains share a line. A test holds this equal to `trace_roles`.
-#}
{% macro trace_role_words() %}
    {{ return({
        'trace_turns': {
            'grain': 'One row for each turn.',
            'columns': {
                'started_at, ended_at': 'The times of its first and last steps.',
                'stack, version, model': 'The service, its version, and the model of the first model call.',
                'conversation_id': 'The id that the turns of one conversation share.',
                'is_closed': 'Whether its outermost span has arrived. Without this column, a turn is whole once it has had time to end.',
                'missing_parents': 'How many different parents its topmost spans have, counting "none" as one. More than one shows a gap.',
                'has_model_call': 'Whether a model was called. A turn without that is not whole.',
                'has_system, system_chars': 'Whether a model call of the turn has a system prompt, and the size of the first.',
                'shows_asks': "Whether the model's replies were recorded, so that a request for a tool would be seen.",
            },
        },
        'trace_model_calls': {
            'grain': 'One row for each call of a model, however many layers recorded it. The parts of a prompt do not overlap, and are NULL unless `shows_input`.',
            'columns': {
                'model_call_id, called_at, model': 'The id and start of its span, and the model that was asked.',
                'agent, is_nested, offers_checksum': 'Who called: the agent or the node of a graph, whether inside a tool call, and a checksum of the names of the offered tools.',
                'is_failed, is_cancelled': 'It ended in an error before the model wrote anything, and that was because the caller gave up.',
                'shows_input, is_input_cut, has_stored_input': 'Its prompt was recorded as text, a part of that record was lost, or the provider adds input that it holds.',
                'input_tokens, cached_tokens, output_tokens': 'All that the model read, the part of it that went through a cache, and what it wrote.',
                'system_chars, definition_chars': 'The size of the instructions, and of the definitions of tools.',
                'history_chars, exchanges, last_answer_chars': "The size and number of the earlier exchanges, and the size of the last one's answer. An exchange runs from a user's message to the model's answer.",
                'request_chars, step_chars, result_chars': "In the exchange that is still open: the user's messages, the model's own texts and tool calls, and the results of tools.",
                'ends_with_result, reply_chars': 'Whether the result of a tool ends the prompt, and the size of the text that the model wrote.',
                'repeated_exchanges, repeated_request_chars': "How many different exchanges stand in the prompt more than once, and the user's part of one copy of each.",
                'extra_copies, extra_chars': 'Their copies after the first, and the size of those.',
            },
        },
        'trace_offers': {
            'grain': 'One row for each turn and tool.',
            'columns': {
                'lane': 'The tool, as `tool:NAME`.',
                'is_offered': 'Whether a model call of the turn offered it.',
                'lacks_span': 'Whether the model asked for it, and no span records a call.',
                'definition_chars, prompts_offered': 'The size of its definition, and the answered and recorded prompts that held it. Without the second, all prompts of the turn did.',
                'is_unavailable': 'It is set up, and is signed out or did not start.',
                'is_asked_in_vain': 'The model asked for it, and was told that there is no such thing.',
                'is_for_all_stacks': 'It is set up for all stacks of this slice, so one that lacks it has lost it.',
            },
        },
        'trace_aspects': {
            'grain': 'One row for each turn, aspect and gap: what its record shows, and what it does not. A trace in which no call was understood has rows here, and no turn.',
            'columns': {
                'aspect': 'What can be known, as in `trace_coverage`.',
                'stack, version, seen_at': 'As for the turn.',
                'gap': 'NULL if the spans show it. Otherwise a `reason` of `trace_coverage`.',
                'spans': 'How many spans or records the row counts. NULL counts as one.',
                'recorder': 'The instrumentation, vendor or program that left the gap, which decides the remedy.',
                'lane_kind': 'The prefix of the lanes that the gap hides, such as `hook`, or `*` for all. None of them is blamed for its absence from the turn.',
            },
        },
        'trace_calls': {
            'grain': 'One row for each call of a tool, a retriever or a memory. The columns from `has_no_later_input` on are NULL when no word of the result is missing.',
            'columns': {
                'call_id, called_at': 'The id and start of its span.',
                'lane': "`tool:NAME`, `retrieval:SOURCE` or `memory:STORE`. A name that starts with `tool:` is a tool's.",
                'is_failed': 'Whether its status is an error.',
                'is_nested': 'Whether its text lies inside that of another lane, so that its size must not be added.',
                'chars, items_fetched': "The size of the result's text, and its documents (1 for a tool). NULL if it failed or was not recorded.",
                'span_id, code_location': 'The span that records it, if that is not `call_id`, and the file and line that the span names.',
                'runs_each': '`turn` or `conversation`, for a lane that runs so often and may succeed without a row.',
                'is_declined': 'The user or a guard stopped it. That is no failure.',
                'is_caller_error': 'It worked, and reported an error of its caller, such as bad arguments. That is no failure.',
                'delivered_chars, is_cut_short': 'Where the record states it, in place of `trace_matches`: the size that the model got, and whether it was cut.',
                'is_cut_by_design': 'The cut is meant, as when the model is told where to read on. It raises no alarm.',
                'placed_chars, chars_read': 'The most of its text that one answered and recorded prompt holds, and the sum over those prompts.',
                'system_placed_chars, system_chars_read': 'How much of each of those stands in the system prompt.',
                'is_result_hidden, is_result_cut': "The result's text was withheld, or a limit on attributes cut it.",
                'has_no_later_input': 'No later model call of its run was recorded.',
                'has_hidden_input, has_cut_input': 'A later input is partly withheld, or has lost attributes or broken JSON. Nothing is `dropped` while the first is NULL.',
                'has_unrecorded_input': 'A later input has a part that the provider holds, or that its instrumentation leaves out.',
                'has_unread_input, has_missing_spans': 'There are more later model calls than were searched, or signs of spans that are missing.',
                'longest_chars, longest_bytes, longest_values, has_cut_mark': 'The size of the longest value in the later inputs, how many values have that size, and whether it ends in a mark such as an ellipsis.',
                'idle_ms': 'The time before the next model call in which no recorded step ran.',
                'tokens_gained, parts_gained': 'For a tool, how many more input tokens and message parts the next model call has than the one before.',
                'other_system_chars, other_system_checksum, other_message_chars': 'For documents, the text of the system prompts and of the new messages that no query or delivered document explains, without digits and spaces. The checksum has 16 bits.',
                'labelled_words, longest_word': "In that text, the words after a label on the system prompt's last line, and the length of the longest word.",
            },
        },
        'trace_matches': {
            'grain': 'One row for each item of a result, with how much of it the later prompts hold. A key word is the first five letters of a longer word.',
            'columns': {
                'call_id, item': "The call, and the item's place in its result, from 1.",
                'bytes, words, key_words': 'The size of the item. The last two may be NULL when no word is missing.',
                'words_missing': 'Its words that no answered model call quotes.',
                'words_quoted, words_refused': 'Its words that answered calls quote and no other text explains, and those that failed calls quote.',
                'is_under_id': "The words were counted in what stands under the call's id.",
                'stand_in_words, stand_in_shared_words, stand_in_checksum, is_stand_in_bracketed': 'Of another text under that id: its words, the key words that it shares with the item, 16 bits that tell it from others, and whether brackets enclose it.',
                'new_words': 'The key words that nothing explains in the next input, or in the result of the tool around a retrieval.',
                'copy_bytes': 'The size of an older copy of the item, or of the longest of its ids and metadata, that an input holds.',
                'shared_words, sentence_words': "Of the new sentence that is most like it, the key words that they share, and all of the sentence's.",
                'system_shared_words, system_sentence_words': 'The same for the system prompt.',
                'recorded_class': 'In place of the counts: `whole`, `part`, `unclear`, `faint`, `blanked`, `no_text` or `none`. Calls from format 2 have it.',
            },
        },
    }) }}
{% endmacro %}
