-- The highest message id that the extractor has scanned. Scanned means queued, not extracted.

{{ config(enabled=lanewatch.has_input('memory')) }}

{% set input = lanewatch.input('watermark') %}

select
    {{ lanewatch.install_of(input) }} as install_id,
    {{ lanewatch.integer_of(input, 'last_id') }} as last_scanned
from {{ input.relation }}
