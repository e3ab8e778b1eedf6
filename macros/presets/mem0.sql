{#-
    mem0's history.db, and an export of its vector store's payloads. A save is a session scope. A row of
    `messages` is also written when the model's reply cannot be parsed, so it is no proof of a read.
-#}
{% macro mem0_preset(engine, prefix) %}
    {% set scopes %}
        select
            session_scope as id,
            min(created_at) as saved_at
        from {{ prefix }}messages
        group by session_scope
    {% endset %}

    {#- A payload's scope, spelled as mem0 does. An export has a column only for the ids that are in use. -#}
    {% set payloads = [] %}
    {% for ids in [
        ['agent_id', 'run_id', 'user_id'],
        ['agent_id', 'run_id'], ['agent_id', 'user_id'], ['run_id', 'user_id'],
        ['agent_id'], ['run_id'], ['user_id'],
    ] %}
        {% set scope %}
            concat_ws(
                '&'
                {%- for id in ids %},
                '{{ id }}=' || replace(replace(replace(
                    nullif(cast({{ id }} as varchar), ''), '%', '%25'), '&', '%26'), '=', '%3D'
                )
                {%- endfor %}
            )
        {% endset %}
        {#-
            Two kinds of call write a memory and no messages: a verbatim one, whose memory has a role,
            and a procedural one, which needs an agent_id. Such a memory need not lead to a save.
        -#}
        {% for signs in [['role'], []] %}
            {% set signs = signs + (['agent_id'] if 'agent_id' in ids else []) %}
            {% set origin %}
                case
                    {%- for sign in signs %} when cast({{ sign }} as varchar) <> '' then 'direct' {%- endfor %}
                    else 'extracted'
                end
            {% endset %}
            {% do payloads.append({
                'store': 'payloads',
                'table': 'payloads',
                'needs': ids + signs,
                'columns': {
                    'save_id': {'sql': scope, 'needs': ids},
                    'scope': {'sql': origin, 'needs': signs} if signs else none,
                    'kind': none,
                    'archived': none,
                    'invalid_at': none,
                },
                'values': {'scope': {'from_save': ['extracted']}},
            }) %}
        {% endfor %}
    {% endfor %}

    {% set additions = {'store': 'history', 'table': 'history', 'where': "event = 'ADD'"} %}

    {{ return({
        'title': 'mem0',
        'engines': ['duckdb', 'postgres'],
        'stores': {
            'history': {'file': 'history.db', 'holds': ['history.memory_id', 'history.event', 'history.is_deleted']},
            'payloads': {
                'file': 'an export of the payloads',
                'holds': ['hash', 'created_at'],
                'optional': true,
                'without': 'history.db does not say which scope a memory came from, so every save is cant_tell.'
                    ~ ' Add an export of the payloads as a second --store (docs/memory-systems.md).',
            },
        },
        'inputs': {
            'saves': [{'store': 'history', 'query': scopes, 'needs': ['messages.session_scope']}, none],
            'memories': payloads + [dict(additions, columns={'save_id': none})],
            'memory_writes': additions,
        },
        'shows': [
            'That new scopes go on while memories have stopped.',
            'With the payloads, which scopes were kept, and how many memories each has.',
        ],
        'cannot_show': [
            'That a scope held nothing worth keeping. A reply that mem0 could not parse leaves the same rows'
            ~ ' as an empty one, so a scope with no memory is cant_tell, and never nothing.',
            'A call on which the model failed, since that leaves no row.',
            'One chat apart from the next, unless each has a run_id. mem0 before 2.0 records no chats at all.',
        ],
    }) }}
{% endmacro %}
