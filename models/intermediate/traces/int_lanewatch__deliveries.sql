-- One row per kept call of a tool, a retriever or a memory: did what it fetched reach the model?
-- The loader only counts. Every threshold that turns a count into a delivery is here.

{# A shorter text can stand in a prompt by chance, unless it is under the call's id. #}
{% set distinctive_bytes = 12 %}
{# A quotation has half of a text or this many words. Fewer can be a stock phrase... #}
{% set quotation_words, phrase_words = 10, 4 %}
{# ...except under the call's id, where two words of a result are no coincidence. #}
{% set field_words = 2 %}
{# A sentence is like a text if they share more than a third of the key words of the shorter. #}
{% set like_share = 0.34 %}
{# It is a likely summary if they share most, and the text is too short to do so by chance. #}
{% set summary_share, summary_words, short_text_words = 0.6, 3, 12 %}
{# A note in brackets, such as [cleared], is short. It says less than a result of a few words. #}
{% set note_words, small_result_words = 16, 3 %}
{# "Saved." can say all that a result of up to this many words has to say. #}
{% set acknowledged_words = 20 %}
{# A text that is the same beside results of this many sizes, this far apart, holds none. #}
{% set fixed_sizes, size_spread = 3, 20 %}
{# Text follows the documents if its size rises with theirs, by a third as much or more. #}
{% set follows_correlation, follows_share = 0.9, 0.33 %}
{# No language has so long a word, so it is encoded text such as base64. #}
{% set encoded_chars = 60 %}
{# A label with a sentence after it, at the end of a system prompt, may hand over a summary. #}
{% set labelled_words = 5 %}
{# Two values of one length, and at least this long, were cut to it. #}
{% set tied_chars = 64 %}
{# Limits are round numbers. Many short prompts are too, so of those only powers of two count. #}
{% set small_limits, large_limit_steps = [128, 256, 512], [1000, 1024] %}
{# A model answers in about this long, so a longer silence has room for a call that has no span. #}
{% set model_call_ms = 3000 %}
{# A prompt that shows nothing new and has this many more tokens was not all recorded. #}
{% set unexplained_tokens = 10 %}

{% set counted_classes = {
    'whole': "'whole'", 'found': "'whole', 'part'", 'without_text': "'no_text'",
    'unclear': "'unclear'", 'faint': "'faint'", 'blanked': "'blanked'",
} %}

with matches as (
    select * from {{ ref('stg_lanewatch__trace_matches') }}
),

-- A lane is compared with itself inside the liveness window, and apart from that before it.
calls as (
    select
        *,
        called_at > {{ lanewatch.window_start('liveness') }} as is_live
    from {{ ref('stg_lanewatch__trace_calls') }}
    where called_at <= {{ lanewatch.as_of() }}
),

items as (
    select
        matches.*,
        calls.stack,
        calls.lane,
        calls.chars,
        calls.is_tool,
        calls.is_result_hidden,
        matches.stand_in_words = 0
        or (matches.is_stand_in_bracketed and matches.stand_in_words <= {{ note_words }})
            as is_note,
        least(matches.key_words, matches.sentence_words) as comparable_words,
        least(matches.key_words, matches.system_sentence_words) as system_comparable_words
    from matches
    inner join calls on matches.trace_id = calls.trace_id and matches.call_id = calls.call_id
),

fixed_stand_ins as (
    select
        stack,
        lane,
        stand_in_checksum
    from items
    where stand_in_checksum is not null
    group by stack, lane, stand_in_checksum
    having
        count(distinct chars) >= {{ fixed_sizes }} and max(chars) - min(chars) >= {{ size_spread }}
),

classed_items as (
    select
        items.trace_id,
        items.call_id,
        items.item,
        2 * items.words_refused >= items.words as is_refused,
        case
            when items.recorded_class is not null then items.recorded_class
            -- Where only the call's id is known, whatever stands under it has to be trusted.
            when items.is_result_hidden and not items.is_note then 'whole'
            when
                items.words_missing = 0
                and (items.is_under_id or items.bytes >= {{ distinctive_bytes }}) then 'whole'
            when not items.is_tool and (items.words < 2 or items.key_words = 0) then 'no_text'
            when items.is_under_id and items.words_quoted >= {{ field_words }} then 'part'
            when
                items.words_quoted >= {{ phrase_words }}
                and items.words_quoted >= least(items.words / 2.0, {{ quotation_words }})
                then 'part'
            when coalesce(items.words_missing, 0) = 0 then 'unclear'
            when items.new_words > 0 or items.copy_bytes >= {{ distinctive_bytes }} then 'unclear'
            when items.shared_words > {{ like_share }} * items.comparable_words then 'unclear'
            when items.stand_in_words = 0 then 'blanked'
            when items.is_under_id and items.words_quoted > 0 then 'unclear'
            when
                items.is_note and items.stand_in_shared_words = 0
                and items.words > {{ small_result_words }} then 'blanked'
            when
                fixed_stand_ins.lane is not null and items.stand_in_shared_words < {{ field_words }}
                and items.words > {{ acknowledged_words }} then 'blanked'
            when items.stand_in_words > 0 then 'unclear'
            when
                items.system_shared_words >= {{ summary_words }}
                and items.system_shared_words >= {{ summary_share }} * items.system_comparable_words
                and items.key_words <= {{ short_text_words }} then 'unclear'
            when items.system_shared_words > {{ like_share }} * items.system_comparable_words
                then 'faint'
            else 'none'
        end as item_class
    from items
    left join fixed_stand_ins
        on
            items.stack = fixed_stand_ins.stack and items.lane = fixed_stand_ins.lane
            and items.stand_in_checksum = fixed_stand_ins.stand_in_checksum
),

item_counts as (
    select
        trace_id,
        call_id,
        {% for name, classes in counted_classes.items() %}
            {{ lanewatch.total('item_class in (' ~ classes ~ ')') }} as items_{{ name }},
        {% endfor %}
        {{ lanewatch.total('is_refused') }} as items_refused,
        count(*) as items_measured
    from classed_items
    group by trace_id, call_id
),

counted as (
    select
        calls.*,
        {% for name in counted_classes %}
            item_counts.items_{{ name }},
        {% endfor %}
        item_counts.items_refused,
        item_counts.items_measured,
        coalesce(calls.other_system_checksum, -1) as prompt_checksum,
        calls.other_system_chars + calls.other_message_chars as other_chars
    from calls
    left join item_counts
        on calls.trace_id = item_counts.trace_id and calls.call_id = item_counts.call_id
),

-- A system prompt that stays the same while the documents change holds no summary of them.
prompts as (
    select
        stack,
        lane,
        is_live,
        other_system_chars,
        prompt_checksum,
        count(*) as uses,
        count(distinct chars) >= {{ fixed_sizes }} and max(chars) - min(chars) >= {{ size_spread }}
            as is_fixed
    from counted
    where other_system_chars is not null
    group by stack, lane, is_live, other_system_chars, prompt_checksum
),

compared as (
    select
        counted.*,
        -- A cut can fall a byte short of its limit, or three so as not to split a character.
        least(counted.longest_bytes - counted.longest_chars + 1, 3) as shortfall,
        coalesce(prompts.is_fixed, false) as has_fixed_prompt,
        coalesce(
            counted.items_unclear > 0
            or (counted.items_faint > 0 and not coalesce(prompts.is_fixed, false))
            or (counted.longest_word >= {{ encoded_chars }} and not prompts.is_fixed)
            or (
                counted.labelled_words >= {{ labelled_words }} and prompts.uses < {{ fixed_sizes }}
            ),
            false
        ) as is_unclear
    from counted
    left join prompts
        on
            counted.stack = prompts.stack and counted.lane = prompts.lane
            and counted.is_live = prompts.is_live
            and counted.other_system_chars = prompts.other_system_chars
            and counted.prompt_checksum = prompts.prompt_checksum
),

-- A summary or a translation need share no word with its source. It shows over a lane's calls.
lanes as (
    select
        stack,
        lane,
        is_live,
        {{ lanewatch.total('is_unclear') }} > 2 * {{ lanewatch.total('not is_unclear') }}
            as is_mostly_unclear,
        count(distinct chars) > 1
        and max(case when other_chars is not null then other_system_chars end)
        - min(case when other_chars is not null then other_system_chars end) >= {{ size_spread }}
            as has_changing_prompt,
        count(distinct chars) >= {{ fixed_sizes }}
        and covar_pop(other_chars, chars) > {{ follows_share }} * var_pop(chars)
        and covar_pop(other_chars, chars)
        > {{ follows_correlation }} * stddev_pop(other_chars) * stddev_pop(chars)
            as has_following_text
    from compared
    where
        items_found = 0 and items_fetched > 0
        and not (is_tool or is_result_hidden or has_hidden_input or has_no_later_input)
    group by stack, lane, is_live
),

signs as (
    select
        compared.*,
        compared.has_cut_input
        or (compared.longest_values > 1 and compared.longest_chars >= {{ tied_chars }})
        {% for step in large_limit_steps %}
            or (
                compared.longest_bytes > {{ large_limit_steps | min }}
                and (
                    mod(compared.longest_chars, {{ step }}) = 0
                    or mod(compared.longest_bytes + compared.shortfall, {{ step }})
                    <= compared.shortfall
                )
            )
        {% endfor %} as may_be_cut,
        lanes.is_mostly_unclear
        or (
            compared.other_chars is not null
            and (
                (lanes.has_changing_prompt and not compared.has_fixed_prompt)
                or lanes.has_following_text
            )
        ) as may_be_reworded
    from compared
    left join lanes
        on
            compared.stack = lanes.stack and compared.lane = lanes.lane
            and compared.is_live = lanes.is_live
),

judged as (
    select
        *,
        case
            when is_failed then 'failed'
            when items_fetched = 0 then 'empty'
            when items_whole = coalesce(items_fetched, 1) then 'reached'
            when is_result_hidden or has_hidden_input then 'cant_tell/content_off'
            when is_result_cut or may_be_cut then 'cant_tell/attributes_dropped'
            when has_no_later_input then 'cant_tell/no_later_model_call'
            when items_without_text > 0 or coalesce(items_measured <> items_fetched, true)
                then 'cant_tell/nothing_to_match'
            when has_missing_spans then 'cant_tell/incomplete_trace'
            when items_found > 0 then 'partly'
            when is_unclear or may_be_reworded or has_hidden_input is null
                then 'cant_tell/unclear_match'
            when items_refused > 0 then 'dropped/refused'
            when items_blanked > 0 then 'dropped/blanked'
            when
                has_unrecorded_input or has_unread_input or idle_ms >= {{ model_call_ms }}
                or has_cut_mark or longest_chars in ({{ small_limits | join(', ') }})
                or (parts_gained = 0 and tokens_gained >= {{ unexplained_tokens }})
                then 'cant_tell/unseen_input'
            else 'dropped/left_out'
        end as verdict
    from signs
)

select
    turn_id,
    trace_id,
    call_id,
    conversation_id,
    store,
    slices,
    stack,
    lane,
    called_at,
    version,
    model,
    is_tool,
    chars,
    coalesce(items_fetched, nullif(items_whole, 0)) as items_fetched,
    case
        when verdict = 'empty' then 0
        when verdict = 'reached' then items_whole
        when verdict <> 'failed' and verdict not like 'cant_tell/%' and not is_unclear
            then items_found
    end as items_delivered,
    verdict,
    {{ lanewatch.status_of('verdict') }} as delivery,
    {{ lanewatch.reason_of('verdict') }} as reason
from judged
