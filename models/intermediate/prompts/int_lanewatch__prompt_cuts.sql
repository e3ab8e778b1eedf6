-- One row per model call with a recorded prompt and a count of tokens: did the model read it all?
-- A server that cuts prompts gives long ones of any size about the same count, and none a higher.

{{ config(enabled=lanewatch.has_input('traces'), materialized='ephemeral') }}

{# A token has seldom more than five characters. #}
{% set usual_token_chars, most_token_chars = lanewatch.chars_per_token(), 5 %}
{# The size of whole prompts with one count of tokens varies by less than this factor. #}
{% set size_factor = 1.25 %}
{# No model's context is smaller. So low a count is what a cache left over, or a placeholder. #}
{% set least_tokens = 500 %}
{# This many prompts do not get exactly the day's highest count by chance. #}
{% set tied_calls = 3 %}
{# It takes this many prompts, this far apart in size, to show that their count does not grow... #}
{% set least_calls, least_spread_chars = 4, 50 %}
{# ...which is by under a token for this many characters. #}
{% set flat_chars = 30 %}
{# The count varies by this share. By more where whole messages go, to fit a multiple of 1,024. #}
{% set tight_spread, loose_spread, context_step = 0.01, 0.1, 1024 %}

{% set that_day = 'stack, model, version, cast(called_at as date)' %}

with calls as (
    select
        *,
        -- Some recorders leave the cached tokens out of the count without saying so.
        1e0 * prompt_chars / (input_tokens + coalesce(cached_tokens, 0)) as token_chars,
        -- A provider may hold back the definitions of tools until they are needed.
        prompt_chars - coalesce(definition_chars, 0) as text_chars,
        floor(ln(input_tokens) / ln(2) + 0.5) as band,
        max(input_tokens) over (partition by {{ that_day }}) as most_tokens
    from {{ ref('int_lanewatch__model_calls') }}
    where accepted_at is not null and prompt_chars > 0 and input_tokens > 0
),

compared as (
    select
        *,
        avg(case when input_tokens * {{ size_factor }} < most_tokens then token_chars end)
            over (partition by stack, model) as short_token_chars,
        count(*) over tied as tied_calls,
        max(token_chars) over tied as most_tied_chars,
        min(token_chars) over (partition by stack, model, input_tokens) as least_tied_chars
    from calls
    window tied as (partition by {{ that_day }}, input_tokens, cached_tokens)
),

-- The counts that prompts with too few tokens for their size gather at.
plateaus as (
    select
        stack,
        coalesce(model, '') as model,
        band,
        max(input_tokens) as top_tokens,
        stddev_pop(input_tokens) / avg(input_tokens) as spread
    from compared
    where token_chars > {{ most_token_chars }}
    group by stack, coalesce(model, ''), band
    having
        count(*) >= {{ least_calls }}
        and avg(token_chars)
        >= {{ size_factor }} * greatest(max(short_token_chars), {{ most_token_chars }})
        and max(text_chars) - min(text_chars) >= {{ least_spread_chars }}
        and {{ flat_chars }} * covar_pop(input_tokens, text_chars) < var_pop(text_chars)
),

limits as (
    select * from plateaus
    where
        spread <= {{ tight_spread }}
        or (
            spread <= {{ loose_spread }}
            and top_tokens
            >= 0.95 * {{ context_step }} * ceil(1e0 * top_tokens / {{ context_step }})
        )
)

select
    calls.*,
    coalesce(limits.top_tokens, calls.input_tokens) as token_limit,
    calls.prompt_chars - calls.input_tokens * least(calls.least_tied_chars, {{ usual_token_chars }})
        as lost_chars,
    case
        -- A count that short prompts get too is made up.
        when calls.input_tokens < {{ least_tokens }} or calls.least_tied_chars < 1 then false
        when
            calls.token_chars > {{ most_token_chars }}
            and calls.most_tokens <= (1 + {{ loose_spread }}) * limits.top_tokens then true
        -- An exact limit shows in any script, however few characters its tokens have.
        else
            calls.input_tokens = calls.most_tokens and calls.tied_calls >= {{ tied_calls }}
            and coalesce(calls.cached_tokens, 0) = 0
            and calls.token_chars > calls.short_token_chars
            and calls.token_chars > calls.least_tied_chars
            and calls.most_tied_chars >= {{ size_factor }} * calls.least_tied_chars
    end as is_cut
from compared as calls
left join limits
    on
        calls.stack = limits.stack and coalesce(calls.model, '') = limits.model
        and calls.band = limits.band
