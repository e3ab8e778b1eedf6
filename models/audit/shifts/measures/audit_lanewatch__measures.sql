-- Every measure as rows. A series is one measure of one subject in one install.
--   trials   the turns, rows, saves or days that count
--   amount   the bad trials, or the sum of a size's logarithm, which a heavy tail cannot carry away
--   part     cuts a day where a silence or a streak begins (1) and ends (2)

{% for topic in ['lanes', 'log', 'traffic', 'yield'] %}
    select
        measure || '/' || install_id || '/' || subject as series,
        measure,
        install_id,
        subject,
        {{ 'stack' if topic == 'lanes' else lanewatch.null_as('text') ~ ' as stack' }},
        {{ 'lane' if topic == 'lanes' else lanewatch.null_as('text') ~ ' as lane' }},
        day,
        part,
        version,
        model,
        trials,
        amount,
        first_at,
        last_at
    from {{ ref('audit_lanewatch__measures_' ~ topic) }}
    where trials > 0 and not {{ lanewatch.is_future('first_at') }}
    {{ 'union all' if not loop.last }}
{% endfor %}
