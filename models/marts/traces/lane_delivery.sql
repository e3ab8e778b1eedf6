-- One row per stack and lane that was offered or called in the window: what became of its calls?

{% set window_start = lanewatch.window_start('liveness') %}
{% set deliveries = {
    'failed': 'failed', 'empty': 'empty', 'reached': 'reached', 'partly': 'partly',
    'dropped': 'dropped', 'unknown': 'cant_tell',
} %}

with calls as (
    select * from {{ ref('lanewatch', 'lane_calls') }}
),

offers as (
    select * from {{ ref('int_lanewatch__tool_offers') }}
),

lanes as (
    select
        stack,
        lane
    from calls
    union
    select
        stack,
        lane
    from offers
    where last_offered_at > {{ window_start }} or last_asked_at > {{ window_start }}
),

counts as (
    select
        lanes.stack,
        lanes.lane,
        count(calls.lane) as calls,
        {% for name, delivery in deliveries.items() %}
            {{ lanewatch.total("calls.delivery = '" ~ delivery ~ "'") }} as {{ name }}_calls,
        {% endfor %}
        {{ lanewatch.total('calls.reads_like_error') }} as error_text_calls,
        cast(sum(calls.lost_chars) as bigint) as lost_chars,
        max(calls.called_at) as last_called_at
    from lanes
    left join calls on lanes.stack = calls.stack and lanes.lane = calls.lane
    group by lanes.stack, lanes.lane
)

select
    counts.stack,
    counts.lane,
    offers.turns_offered,
    -- The calls of a tool that has no spans cannot be counted.
    case when counts.calls > 0 or offers.offer_status <> 'uninstrumented' then counts.calls end
        as calls,
    {% for name in deliveries %}
        counts.{{ name }}_calls,
    {% endfor %}
    offers.offer_status,
    offers.turns_offers_unknown,
    offers.last_offered_at,
    counts.last_called_at,
    counts.error_text_calls,
    counts.lost_chars
from counts
left join offers on counts.stack = offers.stack and counts.lane = offers.lane
