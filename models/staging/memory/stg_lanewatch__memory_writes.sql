-- One row per memory that the store says it wrote, with no key.

{{ config(enabled=lanewatch.has_input('memory'), materialized='ephemeral') }}

{% set input = lanewatch.input('memory_writes') %}

select
    {{ lanewatch.install_of(input) }} as install_id,
    {{ lanewatch.time_of(input, 'created_at') }} as created_at
from {{ input.relation }}
