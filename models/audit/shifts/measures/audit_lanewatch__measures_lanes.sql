-- The measures of lanes: whether they are there, and what their rows hold.

{{ config(enabled=lanewatch.has_input('log'), materialized='ephemeral') }}

{% set is_steady = 'lane not in (select on_demand.lane from on_demand)' %}

-- Where a person's task decides the use and the size of a lane, a change in them is no fault.
with on_demand as (
    select distinct lane from {{ ref('stg_lanewatch__trace_calls') }}
    where is_on_demand
),

-- A lane may be absent where it is off, is not declared to reach the log, or is no longer offered.
expected as (
    select
        lane_days.*,
        terms.is_required
    from {{ ref('audit_lanewatch__lane_days') }} as lane_days
    left join {{ ref('stg_lanewatch__lanes') }} as declared on lane_days.lane = declared.lane
    left join {{ ref('int_lanewatch__stack_lane_terms') }} as terms
        on lane_days.stack = terms.stack and lane_days.lane = terms.lane
    left join {{ ref('int_lanewatch__tool_offers') }} as offers
        on lane_days.stack = offers.stack and lane_days.lane = offers.lane
    where
        not coalesce(terms.is_off, false)
        and coalesce(declared.emits, 'log') not in ('none', 'receipt')
        and coalesce(offers.offer_status, 'offered') = 'offered'
),

logged as (
    select * from {{ ref('int_lanewatch__event_days') }}
    where lane is not null and not is_later
),

uses as (
    select * from {{ ref('int_lanewatch__budgeted_uses') }}
)

{% for name, trials, amount, rows in [
    ('turns_without_lane', 'turns', 'turns - seen_turns', 'expected where ' ~ is_steady),
    ('turns_without_required_lane', 'turns', 'turns - seen_turns', 'expected where is_required'),
    ('empty_rows', 'sized_rows', 'contentless_rows', 'logged where ' ~ is_steady),
    ('failed_rows', 'row_count', 'failed_rows', 'logged where not is_traced'),
    ('truncated_rows', 'row_count', 'truncated_rows', 'logged where truncated_rows is not null'),
    ('chars_per_row', 'rows_with_chars', 'log_chars', 'logged where ' ~ is_steady),
    ('items_per_row', 'rows_with_items', 'log_items', 'logged'),
    ('chars_per_turn', 'filled_turns', 'log_chars', 'uses where ' ~ is_steady),
] %}
    select {{ lanewatch.measure(
        name, "coalesce(stack, 'unknown') || '/' || lane", trials, amount,
        has=['lane', 'source', 'slices', 'version', 'model'], stack="coalesce(stack, 'unknown')"
    ) }}
    from {{ rows }}
    {{ 'union all' if not loop.last }}
{% endfor %}
