-- What the loader needs to know, one row per fact. A Python model cannot read vars or macros.

{{ config(enabled=lanewatch.is_standalone()) }}

-- depends_on: {{ ref('lanewatch_state_format') }}

select
    'settings' as fact,
    {{ lanewatch.literal(tojson(lanewatch.loader_settings())) }} as content

union all

select
    'journal' as fact,
    {{ lanewatch.literal(ref('lanewatch_journal') | string) }} as content

union all

select
    'lane' as fact,
    lane as content
from {{ ref('stg_lanewatch__declared_lanes') }}

union all

select
    'name' as fact,
    name as content
from ({{ lanewatch.declared_names() }}) as declared

union all

select
    'entrypoint' as fact,
    entrypoint as content
from {{ ref('stg_lanewatch__stack_entrypoints') }}

{% if flags.EMPTY %}
    -- The declared names are left out of such a run, so nothing may be loaded.
    limit 0
{% endif %}
