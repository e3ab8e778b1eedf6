-- One row per kept call of a tool, a retriever or a memory: did what it fetched reach the model?

{{ config(enabled=lanewatch.has_input('traces')) }}

{# A tidied text loses a few words. One that was cut lacks a tenth, and a sentence or more. #}
{% set cut_percent, cut_chars = 10, 40 %}

with evidence as (
    select
        *,
        delivered_chars is not null or is_cut_short is not null as is_stated,
        items_whole + items_part as items_found,
        chars_cut >= {{ cut_chars }} and 100 * chars_cut >= {{ cut_percent }} * chars as is_cut
    from {{ ref('int_lanewatch__delivery_evidence') }}
),

judged as (
    select
        *,
        case
            when is_declined and is_caller_error then 'empty/blocked'
            when is_declined then 'empty/declined'
            when is_failed then 'failed'
            when is_write then 'empty/write'
            when items_fetched = 0 then 'empty'
            when is_stated and (is_cut_short or delivered_chars < chars) then 'partly/cut'
            when is_caller_error then 'reached/caller_error'
            when items_found > 0 and 2 * unrendered_chars > chars then 'dropped/garbled'
            when is_stated or items_whole = coalesce(items_fetched, 1) then 'reached'
            when is_result_hidden or has_hidden_input then 'cant_tell/content_off'
            -- The tokens tell a cut that the application made from one that the recorder made.
            when is_cut and do_tokens_agree and not has_missing_spans then 'partly/cut'
            when
                has_hit_limit
                or (is_cut and not do_tokens_agree and coalesce(may_have_unmarked_cut, true))
                then 'cant_tell/attributes_dropped'
            when has_no_later_input then 'cant_tell/no_later_model_call'
            when items_no_text > 0 or coalesce(items_measured <> items_fetched, true)
                then 'cant_tell/nothing_to_match'
            when has_missing_spans then 'cant_tell/incomplete_trace'
            when items_garbled > 0 and items_found = 0 then 'dropped/garbled'
            when items_garbled > 0 then 'partly/garbled'
            when is_cut then 'partly/cut'
            when items_whole + items_unwrapped = items_fetched then 'partly/main_text'
            when items_found > 0 then 'partly'
            when is_unclear or may_be_reworded or has_hidden_input is null
                then 'cant_tell/unclear_match'
            when items_refused > 0 then 'dropped/refused'
            when items_blanked > 0 then 'dropped/blanked'
            when
                has_unrecorded_input or may_have_untraced_call or has_cut_mark
                or (may_have_unmarked_cut and not coalesce(do_tokens_agree, false))
                then 'cant_tell/unseen_input'
            else 'dropped/left_out'
        end as verdict
    from evidence
),

sized as (
    select
        *,
        case
            when verdict like 'reached%' then coalesce(chars, delivered_chars)
            when verdict like 'dropped%' then 0
            when verdict like 'partly%' and is_stated then delivered_chars
            when verdict like 'partly%' then chars - floor(chars * bytes_missing / nullif(bytes, 0))
        end as arrived_chars
    from judged
)

select
    {% for name in [
        'turn_id', 'trace_id', 'call_id', 'conversation_id', 'store', 'slices', 'stack', 'lane',
        'called_at', 'version', 'model', 'code_location', 'runs_each', 'is_tool', 'chars',
    ] %}
        {{ name }},
    {% endfor %}
    coalesce(span_id, call_id) as span_id,
    cast(arrived_chars as bigint) as delivered_chars,
    -- Nothing shows the size of the text that an object stood for when it was fetched.
    case
        when verdict <> 'dropped/garbled' or coalesce(2 * unrendered_chars <= chars, true)
            then cast(chars - arrived_chars as bigint)
    end as lost_chars,
    coalesce(items_fetched, nullif(items_whole, 0)) as items_fetched,
    case
        when verdict = 'empty' or verdict like 'dropped%' then 0
        when verdict not like 'reached%' and verdict not like 'partly%' then null
        when is_stated then items_fetched
        when verdict like 'reached%' or not is_unclear then items_found
    end as items_delivered,
    verdict = 'partly/cut' and not coalesce(is_cut_by_design, false) as is_truncated,
    error_checksum is not null as reads_like_error,
    -- Results about errors differ. A broken tool gives the same one, whatever it is asked.
    coalesce(
        error_checksum = lag(error_checksum) over error_texts
        and coalesce(arguments_checksum <> lag(arguments_checksum) over error_texts, true),
        false
    ) as repeats_error,
    verdict,
    {{ lanewatch.status_of('verdict') }} as delivery,
    {{ lanewatch.reason_of('verdict') }} as reason
from sized
window error_texts as (
    partition by stack, lane, error_checksum is null order by called_at, trace_id, call_id
)
