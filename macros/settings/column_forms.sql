{#-
    What each column of a role, and each key of `meta`, holds. The loader keeps a value only in its
    column's form, so that text in the wrong place is left behind. Ids are copied as they are written.
-#}
{% macro column_forms() %}
    {% set forms = {
        'id': ['install_id', 'id', 'turn_id', 'save_id', 'conversation_id'],
        'time': ['at', 'saved_at', 'processed_at', 'deleted_at', 'created_at', 'updated_at', 'invalid_at'],
        'name': ['lane', 'kind', 'source', 'stack', 'meta_stack', 'version', 'model', 'content_hash'],
        'names': ['lanes'],
        'meaning': ['state', 'meta_state', 'role', 'scope', 'error'],
        'marker': {'meta_slot': 'none', 'meta_derive': 'unlogged'},
        'number': [
            'seq', 'chars', 'raw_chars', 'items', 'meta_items', 'meta_evicted_tok', 'meta_unlogged_chars',
            'last_id', 'facts_written', 'span_end', 'tokens', 'size',
        ],
        'flag': ['truncated', 'is_readable', 'is_placeholder', 'archived'],
    } %}
    {% for spec in lanewatch.trace_roles().values() %}
        {% for name, form in spec.forms.items() if name not in forms[form] %}
            {% do forms[form].append(name) %}
        {% endfor %}
    {% endfor %}
    {{ return(forms) }}
{% endmacro %}
