-- One row per completed build and per change that it saw. This model only makes the table: the
-- on-run-end hook appends to it in one statement, so a failed or killed build leaves no trace.

-- depends_on: {{ ref('lanewatch_state_format') }}

{% if lanewatch.replaces_kept_rows() %}
    select * from {{ this }}
{% else %}
    {{ lanewatch.literal_rows({
        'build_number': 'bigint', 'build_id': 'text', 'built_at': 'timestamp', 'as_of': 'timestamp',
        'entry': 'text', 'topic': 'text', 'subject': 'text', 'state': 'text', 'detail': 'text',
        'amount': 'bigint',
    }, []) }}
{% endif %}
