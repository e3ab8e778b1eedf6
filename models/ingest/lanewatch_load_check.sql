-- Stops the build with the loader's own message. Raised in Python, it would print a traceback.

{{ config(enabled=lanewatch.is_standalone()) }}

select cast(error(problem) as text) as problem
from {{ ref('lanewatch_load') }}
