{#-
    Written by `make stand-ins`. By subject, the columns of each model that another subject reads.
    A column with no type is text.
-#}
{% macro stand_ins() %}
    {{ return({
        'log': {
            'audit_lanewatch__breached_turns': 'rule subject kind install_id stack place slices lane turn_id
                turn_at:timestamp',
            'audit_lanewatch__breaches': 'rule subject install_id kind lane since_at:timestamp last_bad_at:timestamp
                was_open:boolean stack bad_turns:bigint example good_days:bigint first_good_at:timestamp
                last_good_at:timestamp turns:bigint good_turns:bigint ended_at:timestamp',
            'audit_lanewatch__findings_breaches': 'rule subject message evidence_count:bigint lane seen_at:timestamp
                path line:bigint since_at:timestamp coincides_with ended_rule',
            'audit_lanewatch__lane_days': 'install_id stack source slices version model day:date hour:double lane
                turns:bigint seen_turns:bigint first_at:timestamp last_at:timestamp',
            'audit_lanewatch__lossy_logs': 'install_id source stack lossy_from:timestamp lossy_until:timestamp',
            'audit_lanewatch__measures_lanes': 'measure install_id subject stack lane kind source size_band slices
                version model first_at:timestamp last_at:timestamp trials:bigint amount:double',
            'audit_lanewatch__measures_log': 'measure install_id subject stack lane kind source size_band slices version
                model first_at:timestamp last_at:timestamp trials:bigint amount:bigint',
            'audit_lanewatch__stack_differences': 'stack lane turns:bigint common_stack common_turns:bigint
                seen_turns:bigint last_seen_at:timestamp is_lacking:boolean place:bigint',
            'int_lanewatch__budgeted_uses': 'install_id lane stack source slices day:date version model unit
                chars_per_unit:integer budget_limit:bigint in_usage:boolean in_alert:boolean is_over_budget:boolean
                turn_id turns:bigint is_unsized:boolean log_rows:bigint own_chars:bigint placed_chars:bigint
                failed_rows:bigint evicted_rows:bigint evicted_tokens:bigint peak_chars:bigint filled_turns:bigint
                log_chars:double first_at:timestamp last_at:timestamp',
            'int_lanewatch__event_days': 'install_id is_traced:boolean day:date source stack kind event_type lane
                unmapped_lane version model slices is_later:boolean in_liveness:boolean in_stack:boolean
                in_alert:boolean row_count:bigint empty_rows:bigint failed_rows:bigint sized_rows:bigint
                contentless_rows:bigint rows_with_chars:bigint log_chars:double rows_with_items:bigint log_items:double
                truncated_rows:bigint lost_chars:bigint unknown_lane_rows:bigint unreadable_rows:bigint
                ambiguous_rows:bigint tokens:bigint placed_chars:bigint placed_tokens:bigint chars_without_tokens:bigint
                rows_sized_by_tokens:bigint unsized_rows:bigint first_at:timestamp last_at:timestamp',
            'int_lanewatch__turn_parts': 'install_id turn_id day:date source stack word:integer garbled_number:bigint
                is_later:boolean lane_mask:bigint failed_mask:bigint unknown_state_mask:bigint filled_mask:bigint
                empty_mask:bigint cut_mask:bigint first_at:timestamp last_at:timestamp version model conversation_id
                slices first_seq:bigint first_number:bigint last_number:bigint has_start:boolean has_end:boolean
                has_unknown_lane:boolean has_undated_event:boolean is_traced:boolean is_gone:boolean is_unlogged:boolean
                unlogged_chars:bigint',
            'int_lanewatch__turns': 'install_id turn_id source stack first_at:timestamp last_at:timestamp version model
                conversation_id slices log_state loss_reason has_undated_event:boolean expects_receipt:boolean
                expects_no_receipt:boolean is_gone:boolean is_unlogged:boolean unlogged_chars:bigint',
            'int_lanewatch__unplaced_rows': 'install_id turn_id lane',
        },
        'memory': {
            'audit_lanewatch__findings_links': 'rule subject message evidence_count:bigint lane seen_at:timestamp path
                line:bigint since_at:timestamp coincides_with ended_rule',
            'audit_lanewatch__measures_yield': 'measure install_id subject stack lane kind source size_band slices
                version model first_at:timestamp last_at:timestamp trials:bigint amount:double',
            'audit_lanewatch__save_results': 'install_id save_id source version model saved_at:timestamp slices
                size_band install_has_memories:boolean source_has_memories:boolean is_read:boolean empty_saves:integer
                saves_without_memory:integer saves_short_of_facts:integer memories_per_save:double',
            'int_lanewatch__memory_links': 'install_id save_id created_at:timestamp standing should_have_key:boolean
                has_save:boolean is_orphan:boolean is_untraced:boolean',
            'int_lanewatch__respelled_saves': 'install_id save_id',
            'int_lanewatch__save_evidence': 'install_id save_id saved_at:timestamp source version model
                live_count:bigint retired_count:bigint has_unreadable_value:boolean is_repeat:boolean read_at:timestamp
                is_processing_unknown:boolean has_read_marker:boolean is_read_record_partial:boolean has_failed:boolean
                is_waiting:boolean is_scanned:boolean is_read_to_end:boolean waiting_since:timestamp
                facts_written:bigint has_fact_count:boolean message_count:bigint readable_count:bigint
                exchange_count:bigint',
            'int_lanewatch__save_messages': 'install_id save_id row_count:bigint unreadable_rows:bigint
                message_count:bigint readable_count:bigint exchange_count:bigint first_number:bigint
                first_readable_number:bigint last_readable_number:bigint',
            'int_lanewatch__unsure_saves': 'install_id save_id',
            'stg_lanewatch__extractions': 'install_id save_id progress has_error:boolean facts_written:bigint
                span_end:bigint changed_at:timestamp version model is_unreadable:boolean',
            'stg_lanewatch__memories': 'install_id created_at:timestamp save_id kind slices standing
                should_have_key:boolean is_key_unreadable:boolean is_unreadable:boolean is_date_ambiguous:boolean',
            'stg_lanewatch__memory_writes': 'install_id created_at:timestamp',
            'stg_lanewatch__saves': 'install_id save_id saved_at:timestamp source version model content_hash size:bigint
                slices is_deleted:boolean may_be_deleted:boolean processing processed_at:timestamp progress
                has_error:boolean is_unreadable:boolean is_date_ambiguous:boolean',
            'stg_lanewatch__watermarks': 'install_id last_scanned:bigint',
        },
        'memory or receipts': {
            'audit_lanewatch__findings_captures': 'rule subject message evidence_count:bigint lane seen_at:timestamp
                path line:bigint since_at:timestamp coincides_with ended_rule',
            'int_lanewatch__key_births': 'key install_id oldest_at:timestamp born_at:timestamp',
            'int_lanewatch__key_rows': 'key install_id written_at:timestamp has_key:boolean row_count:bigint',
            'stg_lanewatch__later_rows': 'input install_id id dated_at:timestamp',
        },
        'receipts': {
            'int_lanewatch__lane_differences': 'install_id turn_id lane direction may_be_logged:boolean',
            'int_lanewatch__receipt_lists': 'lanes_json lane is_unreadable:boolean',
            'int_lanewatch__turn_receipts': 'install_id turn_id receipt_id first_at:timestamp last_at:timestamp
                receipt_count:bigint has_lanes:boolean is_filled_in:boolean has_unreadable_lanes:boolean
                is_turn_unreadable:boolean unreadable_rows:bigint ambiguous_rows:bigint',
            'stg_lanewatch__receipts': 'install_id receipt_id turn_id receipt_at:timestamp lanes_json
                is_turn_unreadable:boolean is_unreadable:boolean is_date_ambiguous:boolean',
        },
        'source': {
            'stg_lanewatch__scan_launchers': 'path is_executable:boolean launch_shape line:bigint exported_stack',
            'stg_lanewatch__scan_sites': 'lane path line:bigint language kind',
        },
        'traces': {
            'audit_lanewatch__findings_traces': 'rule subject message evidence_count:bigint lane seen_at:timestamp path
                line:bigint since_at:timestamp coincides_with ended_rule',
            'audit_lanewatch__findings_unread': 'rule subject message evidence_count:bigint lane seen_at:timestamp path
                line:bigint since_at:timestamp coincides_with ended_rule',
            'audit_lanewatch__measures_calls': 'measure install_id subject stack lane kind source size_band slices
                version model first_at:timestamp last_at:timestamp trials:bigint amount:bigint',
            'audit_lanewatch__measures_prompts': 'measure install_id subject stack lane kind source size_band slices
                version model first_at:timestamp last_at:timestamp trials:integer amount:integer',
            'audit_lanewatch__prompt_trials': 'measure subject turn_id install_id source stack lane version slices model
                first_at:timestamp last_at:timestamp is_bad:boolean chars:bigint detail',
            'int_lanewatch__deliveries': 'turn_id trace_id call_id conversation_id store slices stack lane
                called_at:timestamp version model code_location runs_each is_tool:boolean chars:bigint span_id
                delivered_chars:bigint lost_chars:bigint items_fetched:bigint items_delivered:bigint
                is_truncated:boolean reads_like_error:boolean repeats_error:boolean verdict delivery reason',
            'int_lanewatch__delivery_evidence': 'turn_id trace_id call_id span_id conversation_id store slices stack
                lane called_at:timestamp version model code_location runs_each is_tool:boolean is_failed:boolean
                is_declined:boolean is_write:boolean is_caller_error:boolean error_checksum:bigint
                arguments_checksum:bigint chars:bigint items_fetched:bigint delivered_chars:bigint is_cut_short:boolean
                is_cut_by_design:boolean unrendered_chars:bigint is_result_hidden:boolean has_hidden_input:boolean
                has_no_later_input:boolean has_missing_spans:boolean is_unclear:boolean items_measured:bigint
                items_whole:bigint items_part:bigint items_no_text:bigint items_blanked:bigint items_unwrapped:bigint
                items_refused:bigint items_garbled:bigint chars_cut:bigint bytes:bigint bytes_missing:bigint
                may_be_reworded:boolean has_hit_limit:boolean do_tokens_agree:boolean has_cut_mark:boolean
                may_have_unmarked_cut:boolean has_unrecorded_input:boolean may_have_untraced_call:boolean',
            'int_lanewatch__hidden_lanes': 'stack lane',
            'int_lanewatch__model_calls': 'turn_id trace_id model_call_id called_at:timestamp model agent
                is_nested:boolean offers_checksum:bigint system_checksum:bigint is_failed:boolean is_cancelled:boolean
                shows_input:boolean is_input_cut:boolean has_stored_input:boolean input_tokens:bigint
                cached_tokens:bigint output_tokens:bigint system_chars:bigint history_chars:bigint request_chars:bigint
                step_chars:bigint result_chars:bigint definition_chars:bigint reply_chars:bigint
                ends_with_result:boolean exchanges:bigint last_answer_chars:bigint repeated_exchanges:bigint
                repeated_request_chars:bigint extra_copies:bigint extra_chars:bigint store accepted_at:timestamp stack
                conversation_id version slices system_lane prompt_chars:bigint is_recorded_whole:boolean
                seconds_to_next_call:double seconds_to_next_request:double last_accepted_in_turn:timestamp verdict
                outcome reason',
            'int_lanewatch__offer_turns': 'turn_id stack lane slices version model started_at:timestamp
                is_offered:boolean is_asked_in_vain:boolean is_gone:boolean',
            'int_lanewatch__prompt_parts': 'stack day:date lane prompts:bigint chars:bigint definition_chars:bigint
                tokens:bigint unsized_uses:bigint is_size_estimate:boolean is_whole_prompt:boolean',
            'int_lanewatch__tool_offers': 'stack lane offer_status turns_offered:bigint turns_offers_unknown:bigint
                last_offered_at:timestamp last_asked_at:timestamp',
            'stg_lanewatch__blind_spots': 'turn_id lane_kind stack version seen_at:timestamp hides_calls:boolean',
            'stg_lanewatch__trace_aspects': 'turn_id stack version seen_at:timestamp aspect gap recorder spans:bigint',
            'stg_lanewatch__trace_calls': 'turn_id trace_id call_id called_at:timestamp is_failed:boolean
                is_nested:boolean chars:bigint items_fetched:bigint span_id code_location runs_each is_declined:boolean
                is_caller_error:boolean is_on_demand:boolean is_write:boolean error_checksum:bigint
                arguments_checksum:bigint unrendered_chars:bigint delivered_chars:bigint is_cut_short:boolean
                is_cut_by_design:boolean placed_chars:bigint chars_read:bigint system_placed_chars:bigint
                system_chars_read:bigint is_result_hidden:boolean is_result_cut:boolean has_no_later_input:boolean
                has_hidden_input:boolean has_cut_input:boolean has_unrecorded_input:boolean has_unread_input:boolean
                longest_chars:bigint longest_bytes:bigint longest_values:bigint has_cut_mark:boolean
                has_open_end:boolean idle_ms:bigint last_idle_ms:bigint is_answer_traced:boolean tokens_gained:bigint
                bytes_gained:bigint parts_gained:bigint other_system_chars:bigint other_system_checksum:bigint
                documents_checksum:bigint other_message_chars:bigint labelled_words:bigint longest_word:bigint store
                lane is_tool:boolean has_missing_spans:boolean stack conversation_id version model slices',
            'stg_lanewatch__trace_events': 'turn_id conversation_id store stack version model slices event_type
                occurred_at:timestamp lane chars:bigint is_failed:boolean is_nested:boolean items:bigint',
            'stg_lanewatch__trace_health': 'input row_count:integer unreadable_rows:integer ambiguous_rows:integer
                newest_at:timestamp is_recent:boolean',
            'stg_lanewatch__trace_offers': 'turn_id lane definition_chars:bigint definition_chars_read:bigint
                lacks_span:boolean is_unavailable:boolean is_asked_in_vain:boolean is_for_all_stacks:boolean
                is_declared:boolean is_offered:boolean',
            'stg_lanewatch__trace_turns': 'turn_id trace_id conversation_id store stack version model slices
                started_at:timestamp ended_at:timestamp has_model_call:boolean has_system:boolean system_chars:bigint
                unrendered_chars:bigint system_lane shows_offers:boolean shows_asks:boolean is_divided:boolean
                is_whole:boolean',
        },
    }) }}
{% endmacro %}
