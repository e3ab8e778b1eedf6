-- One row per verdict that a mart can give, with its label, its row in the docs and its meaning.

{% set rows = [] %}
{% for topic, entries in lanewatch.verdict_words().items() %}
    {% for code, label, meaning in entries %}
        {% set status, _, reason = code.partition('/') %}
        {% do rows.append([topic, status, reason or none, label, loop.index, meaning]) %}
    {% endfor %}
{% endfor %}

{{ lanewatch.literal_rows({
    'topic': 'text', 'status': 'text', 'reason': 'text', 'label': 'text',
    'table_row': 'bigint', 'meaning': 'text',
}, rows) }}
