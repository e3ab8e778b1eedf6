-- One row per call of a model in the liveness window: was it answered, and what was in its prompt?
-- int_lanewatch__model_calls has the verdict.

with calls as (
    select * from {{ ref('int_lanewatch__model_calls') }}
)

select
    turn_id,
    stack,
    agent,
    conversation_id,
    model_call_id as span_id,
    called_at,
    model,
    outcome,
    reason,
    input_tokens,
    cached_tokens,
    output_tokens,
    {% for part in ['prompt', 'system', 'history', 'definition', 'result', 'request', 'step'] %}
        case when is_recorded_whole then {{ part }}_chars end as {{ part }}_chars,
    {% endfor %}
    version,
    {{ lanewatch.label_of('model_call', 'verdict') }} as label,
    store
from calls
where called_at > {{ lanewatch.window_start('liveness') }}
