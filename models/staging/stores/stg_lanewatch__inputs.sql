-- One row per role: whether its table was found, and what it is able to show. Later models ask
-- these flags, and never the store's layout.

-- depends_on: {{ ref('lanewatch_state_format') }}

{% set events = lanewatch.role_mapping('events') or lanewatch.input_roles().events %}
{% set kinds = events['values'].kind %}

with found as (
    {{ lanewatch.input_statuses() }}
)

select
    *,
    {{ lanewatch.lists_column("'chars'") }} as has_sizes,
    {{ lanewatch.lists_column("'state'") }} or {{ lanewatch.lists_column("'meta'") }} as has_states,
    {{ lanewatch.lists_column("'processed_at'") }} as has_read_times,
    {{ lanewatch.lists_column("'scope'") }} as has_scopes,
    {{ 'true' if kinds.start else 'false' }} as maps_turn_starts,
    {{ 'true' if kinds.end else 'false' }} as maps_turn_ends,
    input = 'saves'
    and {{ 'true' if (lanewatch.role_mapping('saves') or {}).get('where') else 'false' }}
        as is_filtered
from found
