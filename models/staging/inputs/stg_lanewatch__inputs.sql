-- One row per role, and one named `traces` for each store of spans: whether it was found, and what
-- it is able to show. Later models ask these flags, and never the store's layout.
-- Traces give events too, so they stand in for a log that is not configured.

-- depends_on: {{ ref('lanewatch_state_format') }}

{% set events = lanewatch.role_mapping('events') or lanewatch.input_roles().events %}
{% set kinds = events['values'].kind %}

with found as (
    {{ lanewatch.input_statuses() }}
),

traces as (
    select
        min(store) as store,
        {{ lanewatch.sorted_names('location') }} as location,
        count(*) > 0 as are_loaded
    from found
    where input in ('traces', 'trace_turns') and status = 'loaded'
),

fed as (
    select
        found.input,
        {% for name, of_traces in [
            ('status', "'loaded'"), ('store', 'traces.store'), ('location', 'traces.location')
        ] %}
            case
                when found.status = 'not_configured' and traces.are_loaded then {{ of_traces }}
                else found.{{ name }}
            end as {{ name }},
        {% endfor %}
        found.table_name,
        found.is_optional,
        found.present_columns,
        found.missing_columns,
        coalesce(traces.are_loaded, false) as has_traces
    from found
    left join traces on found.input = 'events'
)

select
    *,
    has_traces or {{ lanewatch.lists_column("'chars'") }} as has_sizes,
    {{ lanewatch.lists_column("'state'") }} or {{ lanewatch.lists_column("'meta'") }} as has_states,
    {{ lanewatch.lists_column("'processed_at'") }} as has_read_times,
    {{ lanewatch.lists_column("'scope'") }} as has_scopes,
    {{ 'true' if kinds.start else 'false' }} as maps_turn_starts,
    {{ 'true' if kinds.end else 'false' }} as maps_turn_ends,
    input = 'saves'
    and {{ 'true' if (lanewatch.role_mapping('saves') or {}).get('where') else 'false' }}
        as is_filtered
from fed
