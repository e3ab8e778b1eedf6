-- One row per call: what was found of its result, and each reason to doubt that the rest is absent.

{{ config(enabled=lanewatch.has_input('traces')) }}

{# Rewording. No language has so long a word, so it is encoded text such as base64. #}
{% set encoded_chars = 60 %}
{# Documents of one size change too, if they have this many different wordings. #}
{% set fixed_texts = 3 %}
{# A label and a sentence that end a system prompt may hand over a summary, unless they recur. #}
{% set labelled_words, habit_uses = 5, 3 %}
{# A date or a name changes a prompt by less than this. #}
{% set changing_chars = 20 %}
{# Text follows the documents if its size rises with theirs, by a third as much or more. #}
{% set follows_correlation, follows_share = 0.9, 0.33 %}

{# The recorder's limits. Two values of one length, and at least this long, were cut to it. #}
{% set tied_chars = 64 %}
{# Limits are round numbers. Many short prompts are too, so of those only powers of two count. #}
{% set small_limits, large_limit_steps = [128, 256, 512], [1000, 1024] %}
{# Any other length may be a limit if it is this long, and falls in the middle of a sentence. #}
{% set least_limit = 200 %}

{# Tokens. One is about four bytes, and a count that makes it more than ten is not to be trusted. #}
{% set token_bytes, most_token_bytes = 4, 10 %}
{# Their count is noisy, so they follow what is missing if it explains half of their variance. #}
{% set token_correlation = 0.7 %}
{# A prompt that shows nothing new and has this many more tokens was not all recorded. #}
{% set unexplained_tokens = 10 %}

{# Time. A model answers in about three seconds, and at its quickest in a tenth of that. #}
{% set model_call_ms, quickest_call_ms = 3000, 300 %}

with calls as (
    select * from {{ ref('stg_lanewatch__trace_calls') }}
    where called_at <= {{ lanewatch.as_of() }}
),

{% set counts = [
    'items_measured', 'items_whole', 'items_part', 'items_no_text', 'items_blanked',
    'items_unwrapped', 'items_refused', 'items_garbled', 'chars_cut', 'bytes', 'bytes_missing',
] %}
counted as (
    select
        calls.*,
        {% for name in counts + ['items_unclear', 'items_faint'] %}
            found.{{ name }},
        {% endfor %}
        -- A lane is compared with itself inside the liveness window, and apart from that before it.
        calls.called_at > {{ lanewatch.window_start('liveness') }} as is_live,
        coalesce(calls.other_system_checksum, -1) as prompt_checksum,
        calls.other_system_chars + calls.other_message_chars as other_chars,
        -- A cut can fall a byte short of its limit, or three so as not to split a character.
        least(calls.longest_bytes - calls.longest_chars + 1, 3) as shortfall,
        -- The most text that the tokens could hold besides what was recorded.
        case
            when {{ most_token_bytes }} * calls.tokens_gained >= calls.bytes_gained
                then
                    {{ most_token_bytes }}e0
                    * (calls.tokens_gained - calls.bytes_gained / {{ token_bytes }}e0)
        end as room_bytes
    from calls
    left join {{ ref('int_lanewatch__found_items') }} as found
        on calls.trace_id = found.trace_id and calls.call_id = found.call_id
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
        {{ lanewatch.sizes_vary('chars') }}
        or count(distinct documents_checksum) >= {{ fixed_texts }} as is_fixed
    from counted
    where other_system_chars is not null
    group by stack, lane, is_live, other_system_chars, prompt_checksum
),

compared as (
    select
        counted.*,
        coalesce(prompts.is_fixed, false) as has_fixed_prompt,
        coalesce(
            counted.items_unclear > 0
            or (counted.items_faint > 0 and not coalesce(prompts.is_fixed, false))
            or (counted.longest_word >= {{ encoded_chars }} and not prompts.is_fixed)
            or (counted.labelled_words >= {{ labelled_words }} and prompts.uses < {{ habit_uses }}),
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
lane_texts as (
    select
        stack,
        lane,
        is_live,
        {{ lanewatch.total('is_unclear') }} > 2 * {{ lanewatch.total('not is_unclear') }}
            as is_mostly_unclear,
        count(distinct chars) > 1
        and max(case when other_chars is not null then other_system_chars end)
        - min(case when other_chars is not null then other_system_chars end) >= {{ changing_chars }}
            as has_changing_prompt,
        {{ lanewatch.sizes_vary('chars') }}
        and covar_pop(other_chars, chars) > {{ follows_share }} * var_pop(chars)
        and covar_pop(other_chars, chars)
        > {{ follows_correlation }} * stddev_pop(other_chars) * stddev_pop(chars)
            as has_following_text
    from compared
    where
        items_whole + items_part = 0 and items_fetched > 0
        and not (is_tool or is_result_hidden or has_hidden_input or has_no_later_input)
    group by stack, lane, is_live
),

-- Tokens that no recorded text explains are room for what is missing. They are something else,
-- such as the tools' definitions, if by two standard errors they grow too little with its size.
lane_tokens as (
    select
        stack,
        lane,
        is_live,
        covar_pop(room_bytes, bytes_missing)
        + 2 * stddev_pop(room_bytes) * stddev_pop(bytes_missing) / sqrt(count(*))
        < var_pop(bytes_missing) as is_steady,
        covar_pop(room_bytes, bytes_missing)
        > {{ token_correlation }} * stddev_pop(room_bytes) * stddev_pop(bytes_missing)
            as is_following
    from counted
    where room_bytes is not null and bytes_missing > 0
    group by stack, lane, is_live
    having {{ lanewatch.sizes_vary('bytes_missing') }}
)

select
    {% for name in [
        'turn_id', 'trace_id', 'call_id', 'span_id', 'conversation_id', 'store', 'slices', 'stack',
        'lane', 'called_at', 'version', 'model', 'code_location', 'runs_each', 'is_tool',
        'is_failed', 'is_declined', 'is_write', 'is_caller_error', 'error_checksum',
        'arguments_checksum', 'chars', 'items_fetched', 'delivered_chars', 'is_cut_short',
        'is_cut_by_design', 'unrendered_chars', 'is_result_hidden', 'has_hidden_input',
        'has_no_later_input', 'has_missing_spans', 'is_unclear',
    ] + counts %}
        compared.{{ name }},
    {% endfor %}

    lane_texts.is_mostly_unclear
    or (compared.other_chars is not null and (
        lane_texts.has_following_text
        or (lane_texts.has_changing_prompt and not compared.has_fixed_prompt)
    )) as may_be_reworded,

    compared.is_result_cut or compared.has_cut_input
    or (compared.longest_values > 1 and compared.longest_chars >= {{ tied_chars }})
    {% for step in large_limit_steps %}
        or (compared.longest_bytes > {{ large_limit_steps | min }} and (
            mod(compared.longest_chars, {{ step }}) = 0
            or mod(compared.longest_bytes + compared.shortfall, {{ step }}) <= compared.shortfall
        ))
    {% endfor %} as has_hit_limit,

    -- NULL where no tokens were counted.
    compared.room_bytes < compared.bytes_missing
    or (compared.room_bytes is not null and coalesce(lane_tokens.is_steady, false))
        as do_tokens_agree,

    compared.has_cut_mark or compared.longest_chars in ({{ small_limits | join(', ') }})
        as has_cut_mark,

    -- NULL where the lane has too few sizes to tell.
    lane_tokens.is_following or (
        not compared.is_tool and compared.has_open_end
        and compared.longest_chars >= {{ least_limit }}
    ) as may_have_unmarked_cut,

    compared.has_unrecorded_input or compared.has_unread_input
    or (compared.parts_gained = 0 and compared.tokens_gained >= {{ unexplained_tokens }})
        as has_unrecorded_input,

    compared.idle_ms >= {{ model_call_ms }}
    or compared.last_idle_ms >= case
        when compared.is_answer_traced is null then {{ model_call_ms }}
        when not compared.is_answer_traced then {{ quickest_call_ms }}
    end as may_have_untraced_call
from compared
{% for name in ['lane_texts', 'lane_tokens'] %}
    left join {{ name }}
        on
            compared.stack = {{ name }}.stack and compared.lane = {{ name }}.lane
            and compared.is_live = {{ name }}.is_live
{% endfor %}
