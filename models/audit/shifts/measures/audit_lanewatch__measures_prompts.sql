-- The measures of prompts: their instructions and history, and whether the model reads and answers.

{{ config(enabled=lanewatch.has_input('traces'), materialized='ephemeral') }}

select {{ lanewatch.measure(
    none, 'subject', 1, 'case when is_bad then 1 else 0 end',
    has=['stack', 'lane', 'source', 'slices', 'version', 'model']
) }}
from {{ ref('audit_lanewatch__prompt_trials') }}
