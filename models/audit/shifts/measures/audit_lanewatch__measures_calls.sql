-- One row per measure of traced calls and offers, and day or recent hour: what was on offer, what
-- failed, and what reached the model.

{{ config(materialized='ephemeral') }}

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
{% set was_followed = (
    "calls where delivery in ('reached', 'partly', 'dropped') or reason = 'unclear_match'"
) %}
{% set has_text = 'calls where is_tool and chars > 0' %}
trials as (
    {% for name, is_bad, rows in [
        ('failed_rows', "delivery = 'failed'", 'calls where runs_each is null'),
        ('failed_runs', bad.failed_runs, 'calls where runs_each is not null'),
        ('failed_runs', 'false', 'quiet_runs'),
        ('error_text_calls', bad.error_text_calls, has_text),
        ('repeated_error_calls', bad.repeated_error_calls, has_text),
        ('dropped_calls', bad.dropped_calls, was_followed),
        ('partial_calls', bad.partial_calls, was_followed),
        ('cut_calls', bad.cut_calls, was_followed),
        ('garbled_calls', bad.garbled_calls, was_followed),
        ('unclear_calls', "delivery = 'cant_tell'", "calls where delivery not in ('failed', 'empty')"),
        ('turns_with_garbled_system', 'is_garbled', 'system_prompts'),
        ('turns_without_offer', 'not is_offered', 'offers'),
        ('turns_with_lane_gone', 'is_gone', 'offers where is_gone is not null'),
        ('turns_asking_in_vain', 'is_asked_in_vain', 'offers'),
    ] %}
        select
            '{{ name }}' as name,
            {{ cell }},
            {{ 'called_at' if rows.startswith('calls') else 'started_at' }} as tried_at,
            case when {{ is_bad }} then 1 else 0 end as bad
        from {{ rows }}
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
group by name, {{ cell }}, bad, cast(tried_at as date), {{ lanewatch.recent_hour('tried_at') }}
