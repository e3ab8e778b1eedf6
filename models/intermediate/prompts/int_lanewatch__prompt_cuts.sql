-- One row per model call with a recorded prompt and a count of tokens: did the model read it all?
-- A server that cuts prompts gives long ones of any size about the same count, and none a higher.

{{ config(materialized='ephemeral') }}

{# A token has about four characters, and in hardly any text more than five. #}
{% set usual_token_chars, most_token_chars = 4, 5 %}
{# No model's context is smaller. So low a count is what a cache left over, or a placeholder. #}
{% set least_tokens = 500 %}
{# It takes this many prompts, this far apart in size, to show that their count does not grow... #}
{% set least_calls, least_spread_chars = 4, 50 %}
{# ...which is by under a token for this many characters. #}
{% set flat_chars = 30 %}
{# The count varies by this share. By more where whole messages go, to fit a multiple of 1,024. #}
{% set tight_spread, loose_spread, context_step = 0.01, 0.1, 1024 %}

with calls as (
    select
        *,
        -- Some recorders leave the cached tokens out of the count without saying so.
        prompt_chars > {{ most_token_chars }} * (input_tokens + coalesce(cached_tokens, 0))
        and input_tokens >= {{ least_tokens }} as is_undercounted,
        -- A provider may hold back the definitions of tools until they are needed.
        prompt_chars - coalesce(definition_chars, 0) as text_chars,
        floor(ln(input_tokens) / ln(2) + 0.5) as band,
        max(input_tokens) over (partition by stack, model, version, cast(called_at as date))
            as most_tokens,
        min(prompt_chars) over (partition by stack, model, input_tokens) as least_chars
    from {{ ref('int_lanewatch__model_calls') }}
    where accepted_at is not null and prompt_chars > 0 and input_tokens > 0
),

spreads as (
    select
        stack,
        coalesce(model, '') as model,
        band,
        max(input_tokens) as top,
        stddev_pop(input_tokens) / avg(input_tokens) as spread
    from calls
    where is_undercounted
    group by stack, coalesce(model, ''), band
    having
        count(*) >= {{ least_calls }}
        and max(text_chars) - min(text_chars) >= {{ least_spread_chars }}
        and {{ flat_chars }} * covar_pop(input_tokens, text_chars) < var_pop(text_chars)
),

limits as (
    select * from spreads
    where
        spread <= {{ tight_spread }}
        or (
            spread <= {{ loose_spread }}
            and top >= 0.95 * {{ context_step }} * ceil(1e0 * top / {{ context_step }})
        )
)

select
    calls.*,
    limits.top as token_limit,
    calls.prompt_chars - {{ usual_token_chars }} * calls.input_tokens as lost_chars,
    calls.is_undercounted and limits.top is not null
    and calls.most_tokens <= (1 + {{ loose_spread }}) * limits.top
    -- A count that short prompts get too is made up.
    and calls.least_chars >= calls.input_tokens as is_cut
from calls
left join limits
    on
        calls.stack = limits.stack and coalesce(calls.model, '') = limits.model
        and calls.band = limits.band
