-- One row per call of a tool, a retriever or a memory: did what it fetched reach the model?

with recent as (
    select * from {{ ref('stg_lanewatch__trace_calls') }}
    where called_at <= {{ lanewatch.as_of() }}
),

-- A system prompt that keeps its size while the documents change theirs holds no summary of them,
-- so the few words that it shares with one are chance.
fixed_prompts as (
    select
        stack,
        lane,
        other_system_chars
    from recent
    where other_system_chars is not null
    group by stack, lane, other_system_chars
    having count(distinct chars) >= 3 and max(chars) - min(chars) >= 20
),

calls as (
    select
        recent.*,
        recent.items_whole + recent.items_in_part as items_found,
        recent.items_unclear > 0 or (recent.items_faint > 0 and fixed_prompts.lane is null)
            as is_unclear
    from recent
    left join fixed_prompts
        on
            recent.stack = fixed_prompts.stack and recent.lane = fixed_prompts.lane
            and recent.other_system_chars = fixed_prompts.other_system_chars
),

-- A lane that mostly arrives reworded may have been reworded beyond recognition the other times.
lanes as (
    select
        stack,
        lane,
        {{ lanewatch.total('is_unclear') }} > 2 * {{ lanewatch.total('not is_unclear') }}
            as is_mostly_unclear
    from calls
    where
        items_found = 0 and items_fetched > 0
        and not (is_tool or is_result_hidden or has_hidden_input or has_no_later_input)
    group by stack, lane
),

judged as (
    select
        calls.*,
        case
            when calls.is_failed then 'failed'
            when calls.items_fetched = 0 then 'empty'
            when calls.items_whole = calls.items_fetched then 'reached'
            when calls.is_result_hidden or calls.has_hidden_input then 'cant_tell/content_off'
            when calls.is_result_cut or calls.has_cut_input then 'cant_tell/attributes_dropped'
            when calls.has_no_later_input then 'cant_tell/no_later_model_call'
            when calls.items_without_text > 0 then 'cant_tell/nothing_to_match'
            when calls.has_missing_spans then 'cant_tell/incomplete_trace'
            when calls.items_found > 0 then 'partly'
            when calls.is_unclear or lanes.is_mostly_unclear then 'cant_tell/unclear_match'
            when calls.is_blanked then 'dropped/blanked'
            else 'dropped/left_out'
        end as verdict
    from calls
    left join lanes on calls.stack = lanes.stack and calls.lane = lanes.lane
)

select
    *,
    {{ lanewatch.status_of('verdict') }} as delivery,
    {{ lanewatch.reason_of('verdict') }} as reason,
    case
        when verdict <> 'failed' and verdict not like 'cant_tell/%' and not is_unclear
            then items_found
    end as items_delivered
from judged
