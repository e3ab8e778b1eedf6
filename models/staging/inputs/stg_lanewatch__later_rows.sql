-- One row per receipt or save that is dated after the clock. The other staging models leave them
-- out, but they explain why an earlier turn has no receipt, or an earlier memory no save.

{{ config(enabled=lanewatch.has_input('memory or receipts')) }}

{% for role, id, time in [('receipts', 'turn_id', 'at'), ('saves', 'id', 'saved_at')] %}
    {% set input = lanewatch.input(role) %}
    select * from (
        select
            '{{ role }}' as input,
            {{ lanewatch.install_of(input) }} as install_id,
            {{ lanewatch.id_of(input, id) }} as id,
            {{ lanewatch.time_of(input, time) }} as dated_at
        from {{ input.relation }}
    ) as {{ role }}
    where dated_at > {{ lanewatch.as_of() }}
    {{ 'union all' if not loop.last }}
{% endfor %}
