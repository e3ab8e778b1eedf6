-- One row per measure of traced calls and offers, and day or recent hour: what was on offer, what
-- failed, and what reached the model.

{{ config(enabled=lanewatch.has_input('traces'), materialized='ephemeral') }}

{% set cell = 'stack, lane, slices, version, model' %}

with calls as (
    select * from {{ ref('int_lanewatch__deliveries') }}
    where verdict not in ('empty/declined', 'empty/blocked')
),

turns as (
    select
        *,
        conversation_id is null
        or row_number() over (partition by stack, conversation_id order by started_at, turn_id) = 1
            as opens_conversation
    from {{ ref('stg_lanewatch__trace_turns') }}
    where started_at <= {{ lanewatch.as_of() }}
),

quiet_lanes as (
    select
        stack,
        lane,
        coalesce(slices, '') as cell,
        bool_or(runs_each = 'turn') as is_on_each_turn,
        min(called_at) as first_at
    from calls
    where runs_each is not null
    group by stack, lane, coalesce(slices, '')
),

-- A lane that may succeed without a row ran on each of these turns, so its failures are a share.
quiet_runs as (
    select
        turns.stack,
        lanes.lane,
        turns.slices,
        turns.version,
        turns.model,
        turns.started_at
    from turns
    inner join quiet_lanes as lanes
        on turns.stack = lanes.stack and coalesce(turns.slices, '') = lanes.cell
    where
        turns.started_at > lanes.first_at and (lanes.is_on_each_turn or turns.opens_conversation)
        and not exists (
            select 1 from calls
            where calls.turn_id = turns.turn_id and calls.lane = lanes.lane
        )
),

-- An object that stands for a lane's text in the system prompt is that lane's fault.
system_prompts as (
    select
        stack,
        system_lane as lane,
        slices,
        version,
        model,
        started_at,
        unrendered_chars > 0 as is_garbled
    from turns
    where
        unrendered_chars is not null
        and not exists (
            select 1 from calls
            where calls.turn_id = turns.turn_id and calls.reason = 'garbled' and not calls.is_tool
        )
),

offers as (
    select offers.*
    from {{ ref('int_lanewatch__offer_turns') }} as offers
    left join {{ ref('stg_lanewatch__retired_lanes') }} as retired on offers.lane = retired.lane
    left join {{ ref('int_lanewatch__stack_lane_terms') }} as terms
        on offers.stack = terms.stack and offers.lane = terms.lane
    where retired.lane is null and not coalesce(terms.is_off, false)
),

{% set bad = lanewatch.bad_calls() %}
{% set was_followed = "delivery in ('reached', 'partly', 'dropped') or reason = 'unclear_match'" %}
{% set has_text = 'is_tool and chars > 0' %}
{#- For each kind of row, its measures: when a row is a trial, and when a bad one. A select for each
    measure would be simpler, but Spark plans its rows anew for every one. -#}
{% set kinds = {
    'calls': [
        ('failed_rows', 'runs_each is null', "delivery = 'failed'"),
        ('failed_runs', 'runs_each is not null', bad.failed_runs),
        ('error_text_calls', has_text, bad.error_text_calls),
        ('repeated_error_calls', has_text, bad.repeated_error_calls),
        ('dropped_calls', was_followed, bad.dropped_calls),
        ('partial_calls', was_followed, bad.partial_calls),
        ('cut_calls', was_followed, bad.cut_calls),
        ('garbled_calls', was_followed, bad.garbled_calls),
        ('unclear_calls', "delivery not in ('failed', 'empty')", "delivery = 'cant_tell'"),
    ],
    'quiet_runs': [('failed_runs', 'true', 'false')],
    'system_prompts': [('turns_with_garbled_system', 'true', 'is_garbled')],
    'offers': [
        ('turns_without_offer', 'true', 'not is_offered'),
        ('turns_with_lane_gone', 'is_gone is not null', 'is_gone'),
        ('turns_asking_in_vain', 'true', 'is_asked_in_vain'),
    ],
} %}
{% for rows, measures in kinds.items() %}
    measures_of_{{ rows }} as (
        {{ lanewatch.literal_rows({'name': 'text'}, measures | map('first') | batch(1) | list) }}
    ),
{% endfor %}

trials as (
    {% for rows, measures in kinds.items() %}
        select
            measures.name,
            {{ cell }},
            {{ 'called_at' if rows == 'calls' else 'started_at' }} as tried_at,
            case
                {% for name, is_trial, is_bad in measures %}
                    when measures.name = '{{ name }}' and ({{ is_trial }})
                        then case when {{ is_bad }} then 1 else 0 end
                {% endfor %}
            end as bad
        from {{ rows }}
        cross join measures_of_{{ rows }} as measures
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    name as measure,
    '' as install_id,
    stack || '/' || lane as subject,
    stack,
    lane,
    {{ lanewatch.null_as('text') }} as kind,
    stack as source,
    {{ lanewatch.null_as('text') }} as size_band,
    slices,
    version,
    model,
    min(tried_at) as first_at,
    max(tried_at) as last_at,
    count(*) as trials,
    cast(sum(bad) as bigint) as amount
from trials
where bad is not null
group by name, {{ cell }}, bad, cast(tried_at as date), {{ lanewatch.recent_hour('tried_at') }}
