{#-
    The models of a subject that others read, with the columns that they read. A column with no type
    is text. Where the subject has no input, `ref` gives a query with these columns and no row.
-#}
{% macro stand_ins() %}
    {% set findings = 'rule, subject, message, evidence_count bigint, lane, seen_at timestamp, path, line bigint,
        since_at timestamp, coincides_with, ended_rule' %}
    {% set measures = 'measure, install_id, subject, stack, lane, kind, source, size_band, slices, version, model,
        first_at timestamp, last_at timestamp, trials bigint, amount bigint' %}
    {{ return({
        'traces': {
            'stg_lanewatch__blind_spots': 'turn_id, lane_kind, stack, version, seen_at timestamp',
            'stg_lanewatch__trace_aspects': 'stack, version, seen_at timestamp, aspect, gap, recorder, spans bigint',
            'stg_lanewatch__trace_calls': 'turn_id, trace_id, call_id, called_at timestamp, lane, stack, version, model,
                slices, is_tool boolean, is_nested boolean, is_on_demand boolean, chars bigint, delivered_chars bigint,
                placed_chars bigint, system_placed_chars bigint',
            'stg_lanewatch__trace_events': 'turn_id, conversation_id, store, stack, version, model, slices, event_type,
                occurred_at timestamp, lane, chars bigint, is_failed boolean, is_nested boolean, items bigint',
            'stg_lanewatch__trace_health': 'input, row_count integer, unreadable_rows integer, ambiguous_rows integer,
                newest_at timestamp, is_recent boolean',
            'stg_lanewatch__trace_offers': 'lane, lacks_span boolean, is_unavailable boolean, is_declared boolean,
                is_offered boolean',
            'stg_lanewatch__trace_turns': 'turn_id, trace_id, stack, version, started_at timestamp, ended_at timestamp,
                slices, has_system boolean, system_lane, unrendered_chars bigint',
            'int_lanewatch__deliveries': 'turn_id, trace_id, call_id, span_id, store, stack, lane, called_at timestamp,
                version, model, slices, code_location, chars bigint, delivered_chars bigint, lost_chars bigint,
                items_fetched bigint, items_delivered bigint, is_truncated boolean, reads_like_error boolean,
                repeats_error boolean, verdict, delivery, reason',
            'int_lanewatch__delivery_evidence': 'unrendered_chars bigint',
            'int_lanewatch__hidden_lanes': 'stack, lane',
            'int_lanewatch__offer_turns': 'turn_id, stack, lane, version, started_at timestamp, is_offered boolean,
                is_asked_in_vain boolean, is_gone boolean, slices',
            'int_lanewatch__tool_offers': 'stack, lane, offer_status, turns_offered bigint, turns_offers_unknown bigint,
                last_offered_at timestamp, last_asked_at timestamp',
            'int_lanewatch__model_calls': 'turn_id, model_call_id, called_at timestamp, store, stack, conversation_id,
                version, model, agent, input_tokens bigint, cached_tokens bigint, output_tokens bigint,
                prompt_chars bigint, system_chars bigint, history_chars bigint, request_chars bigint, step_chars bigint,
                result_chars bigint, definition_chars bigint, is_recorded_whole boolean, verdict, outcome, reason',
            'int_lanewatch__prompt_parts': 'stack, day date, lane, prompts bigint, chars bigint, definition_chars bigint,
                tokens bigint, unsized_uses bigint, is_size_estimate boolean, is_whole_prompt boolean',
            'audit_lanewatch__prompt_trials': 'measure, subject, turn_id, install_id, source, stack, lane, version, slices,
                model, first_at timestamp, last_at timestamp, is_bad boolean, chars bigint, detail',
            'audit_lanewatch__measures_calls': measures,
            'audit_lanewatch__measures_prompts': measures,
            'audit_lanewatch__findings_traces': findings,
            'audit_lanewatch__findings_unread': findings,
        },
        'receipts': {
            'stg_lanewatch__receipts': 'install_id, receipt_id, turn_id, receipt_at timestamp, lanes_json',
            'int_lanewatch__receipt_lists': 'lanes_json, lane',
            'int_lanewatch__turn_receipts': 'install_id, turn_id, receipt_id, first_at timestamp, last_at timestamp,
                receipt_count bigint, has_lanes boolean, is_filled_in boolean, has_unreadable_lanes boolean,
                is_turn_unreadable boolean, unreadable_rows bigint, ambiguous_rows bigint',
            'int_lanewatch__lane_differences': 'install_id, turn_id, lane, direction, may_be_logged boolean',
        },
        'memory': {
            'stg_lanewatch__saves': 'install_id, save_id, saved_at timestamp, source, version, slices, is_deleted boolean,
                is_unreadable boolean, is_date_ambiguous boolean',
            'stg_lanewatch__extractions': 'changed_at timestamp, is_unreadable boolean',
            'stg_lanewatch__memories': 'install_id, created_at timestamp, save_id, should_have_key boolean,
                is_unreadable boolean, is_date_ambiguous boolean',
            'stg_lanewatch__memory_writes': 'created_at timestamp',
            'stg_lanewatch__watermarks': 'last_scanned bigint',
            'int_lanewatch__memory_links': 'install_id, save_id, created_at timestamp, standing, has_save boolean',
            'int_lanewatch__respelled_saves': 'install_id, save_id',
            'int_lanewatch__unsure_saves': 'install_id, save_id',
            'int_lanewatch__save_messages': 'row_count bigint, unreadable_rows bigint',
            'int_lanewatch__save_evidence': 'install_id, save_id, saved_at timestamp, source, version, model,
                live_count bigint, retired_count bigint, has_unreadable_value boolean, is_repeat boolean,
                read_at timestamp, is_processing_unknown boolean, has_read_marker boolean, is_read_record_partial boolean,
                has_failed boolean, is_waiting boolean, is_scanned boolean, is_read_to_end boolean,
                waiting_since timestamp, facts_written bigint, has_fact_count boolean, message_count bigint,
                readable_count bigint, exchange_count bigint',
            'audit_lanewatch__save_results': 'install_id, save_id, source, version, saved_at timestamp, size_band, slices,
                empty_saves integer, saves_without_memory integer, saves_short_of_facts integer, memories_per_save decimal',
            'audit_lanewatch__measures_yield': measures,
            'audit_lanewatch__findings_links': findings,
        },
        'memory or receipts': {
            'stg_lanewatch__later_rows': 'input, install_id, id, dated_at timestamp',
            'int_lanewatch__key_rows': 'key, install_id, written_at timestamp, has_key boolean, row_count bigint',
            'int_lanewatch__key_births': 'key, install_id, oldest_at timestamp, born_at timestamp',
            'audit_lanewatch__findings_captures': findings,
        },
        'source': {
            'stg_lanewatch__scan_sites': 'lane, path, line bigint, language, kind',
            'stg_lanewatch__scan_launchers': 'path, is_executable boolean, launch_shape, line bigint, exported_stack',
        },
    }) }}
{% endmacro %}


{#- The query that stands in for a model, or none if that is built. -#}
{% macro empty_stand_in(name) %}
    {% for subjects, models in lanewatch.stand_ins().items() if name in models and not lanewatch.has_input(subjects) %}
        {{ return(lanewatch.no_rows(modules.re.findall('(\\w+) ?(\\w*)', models[name]))) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#- The reader may add an alias or none, and PostgreSQL 15 wants one for a subquery. -#}
{% macro no_rows(columns) -%}
    {%- if not lanewatch.is_standalone() and target.type == 'postgres' -%}
        rows from (json_to_recordset('[]') as (
            {%- for name, data_type in columns %}{{ name }} {{ data_type or 'text' }}{{ ', ' if not loop.last }}{% endfor -%}
        ))
    {%- else -%}
        (select {% for name, data_type in columns -%}
            cast(null as {{ data_type or 'string' }}) as {{ name }}{{ ', ' if not loop.last }}
        {%- endfor %} limit 0)
    {%- endif %}
{%- endmacro %}
