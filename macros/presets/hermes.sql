{#-
    Hermes Agent. It has no extractor: the model writes Markdown files with the tool `memory`, and the
    tool's replies are the only trace. Prompts and replies are only ever tested inside the store.
-#}
{% macro hermes_preset(engine, prefix) %}
    {% set find = 'strpos' if engine == 'postgres' else 'instr' %}
    {% set headings = {'memory': 'MEMORY (your personal notes)', 'user_profile': 'USER PROFILE ('} %}
    {#- A memory plugin's block of the system prompt has a line that begins so, and its tools these names. -#}
    {% set plugin_signs = ['\nActive. ', '\nActive ('] %}
    {% set plugin_tools = [
        'brv_', 'fact_store', 'hindsight_', 'honcho_', 'mem0_', 'retaindb_', 'supermemory', 'viking_',
    ] %}
    {% set settings = {'file': 'config.yaml', 'keys': ['memory.provider', 'memory.nudge_interval']} %}

    {#- Each reply of the tool, and the number of entries that it added or replaced. -#}
    {% set replies %}
        -- Compaction copies rows. Older versions do not name the tool, so its replies are known by form.
        distinct_replies as (
            select
                session_id,
                tool_call_id,
                min(id) as id,
                min(timestamp) as replied_at,
                case
                    when content like '{"success": true,%"message": "Entry added."%' then 'wrote'
                    when content like '{"success": true,%"message": "Entry replaced."%' then 'wrote'
                    when content like '{"success": true,%"message": "Applied %' then 'batch'
                    -- An entry that already exists is unknown: a retry erases the turn that added it.
                    when content like '{"success": true,%"message": "Entry removed."%' then 'added_nothing'
                    when content like '%"error": "Memory is not available%' then 'unknown'
                    when content like '%"current_entries":%' then 'refused'
                    when content like '%"success": false%' and max(tool_name) = 'memory' then 'refused'
                    else 'unknown'
                end as result
            from {{ prefix }}messages as own
            where
                role = 'tool' and (
                    tool_name = 'memory'
                    or (tool_name is null and (content like '%"entry_count":%' or content like '{"success": false%'))
                )
                -- A branch begins with a copy of its parent's rows.
                and not exists (
                    select 1
                    from {{ prefix }}sessions as branch
                    inner join {{ prefix }}messages as copied on branch.parent_session_id = copied.session_id
                    where
                        branch.id = own.session_id and copied.id < own.id
                        and copied.tool_call_id = own.tool_call_id and copied.content = own.content
                )
            group by session_id, tool_call_id, content
        ),

        -- The reply to a batch does not say what it held. Its call does, up to where the next one starts.
        batch_calls as (
            select
                replies.id,
                (
                    select substr(calls.tool_calls, {{ find }}(calls.tool_calls, '"' || replies.tool_call_id || '"'))
                    from {{ prefix }}messages as calls
                    where
                        calls.session_id = replies.session_id and calls.id < replies.id
                        and {{ find }}(calls.tool_calls, '"' || replies.tool_call_id || '"') > 0
                    order by calls.id desc
                    limit 1
                ) || '{"id":' as onwards
            from distinct_replies as replies
            where replies.result = 'batch'
        ),

        batch_actions as (
            select
                id,
                replace(substr(onwards, 1, {{ find }}(onwards, '{"id":')), ' ', '') as actions
            from batch_calls
            where {{ find }}(onwards, '\"action\"') > 0
        ),

        -- The arguments are JSON inside JSON, so their quotes are escaped once, and those of an entry twice.
        batches as (
            select
                id
                {%- for name, verb in {'added': 'add\\"', 'replaced': 'replace\\"', 'removed': 'remove\\"', 'total': ''}.items() %},
                {%- set action = '\\"action\\":\\"' ~ verb %}
                length(actions) - length(replace(actions, '{{ action }}', '{{ action[1:] }}')) as {{ name }}
                {%- endfor %}
            from batch_actions
        ),

        replies as (
            select
                distinct_replies.*,
                case
                    when distinct_replies.result = 'wrote' then 1
                    when batches.added + batches.replaced > 0 then batches.added + batches.replaced
                    when distinct_replies.result = 'added_nothing' or batches.removed = batches.total then 0
                end as entry_count
            from distinct_replies
            left join batches on distinct_replies.id = batches.id
        )
    {% endset %}

    {% set memories %}
        with recursive {{ replies }},

        entries as (
            select session_id, replied_at, entry_count as remaining from replies where entry_count > 0
            union all
            select session_id, replied_at, remaining - 1 from entries where remaining > 1
        )

        select session_id as save_id, replied_at as created_at from entries
    {% endset %}

    {#- An open session is deferred, since a chat may stay open for weeks without being overdue. -#}
    {% set extractions %}
        {% if engine %}
        store_settings as (select '' as "memory.provider", '' as "memory.nudge_interval"),
        {% endif %}
        {{ replies }},

        writes as (
            select
                session_id,
                sum(entry_count) as entry_count,
                min(case when entry_count > 0 then replied_at end) as first_written_at,
                max(case when entry_count > 0 then id else 0 end) as last_write,
                max(case when result = 'refused' then id else 0 end) as last_refusal,
                count(case when entry_count is null and result <> 'refused' then 1 end) as unknown_count
            from replies
            group by session_id
        ),

        talk as (
            select
                session_id,
                count(case when role = 'user' then 1 end) as prompt_count,
                max(case when role = 'user' then id end) as last_prompt,
                max(case when role = 'assistant' then id end) as last_reply,
                count(case when role = 'assistant' then 1 end) as reply_count,
                count(case
                    when {% for tool in plugin_tools %}{{ ' or ' if not loop.first }}tool_name like '{{ tool }}%'{% endfor %}
                        then 1
                end) as plugin_calls
            from {{ prefix }}messages
            group by session_id
        ),

        prompts as (
            select
                id,
                source,
                started_at,
                ended_at,
                api_call_count,
                {% for heading in headings.values() %}
                {{ 'or' if not loop.first }} {{ find }}(system_prompt, '{{ heading }}') > 0
                {% endfor %} as shows_memory,
                {% for sign in plugin_signs %}
                {{ 'or' if not loop.first }} {{ find }}(system_prompt, '{{ sign }}') > 0
                {% endfor %} as shows_plugin
            from prompted_sessions
        ),

        first_entry as (
            select min(seen_at) as seen_at
            from (
                select started_at as seen_at from prompts where shows_memory
                union all
                select first_written_at from writes
            ) as sightings
        ),

        -- A plugin writes on every turn and leaves no row. One that no prompt announces may serve
        -- any session from its first call on.
        hidden_plugin as (
            select min(prompts.started_at) as seen_at
            from prompts
            inner join talk on prompts.id = talk.session_id
            where talk.plugin_calls > 0 and not coalesce(prompts.shows_plugin, false)
        ),

        -- A longer interval may have been set only lately.
        settings as (
            select
                "memory.provider" <> '' as has_plugin,
                case
                    when "memory.nudge_interval" in ('{{ range(1, 10) | join("', '") }}')
                        then cast("memory.nudge_interval" as integer)
                    else 10
                end as review_interval
            from store_settings
        ),

        judged as (
            select
                prompts.id as save_id,
                case
                    when writes.last_refusal > writes.last_write then 'failed'
                    when prompts.ended_at is null then 'open'
                    when talk.prompt_count > 0 and talk.last_reply is null then 'failed'
                    when writes.entry_count > 0 then 'done'
                    when writes.unknown_count > 0 or coalesce(talk.last_reply < talk.last_prompt, true) then null
                    -- Every so many prompts, a review in the background may write and leave no row.
                    when talk.prompt_count >= settings.review_interval then null
                    when
                        settings.has_plugin or prompts.shows_plugin
                        or prompts.started_at >= hidden_plugin.seen_at then null
                    -- A retry or an undo has erased replies, and their writes with them.
                    when prompts.api_call_count > talk.reply_count then null
                    when prompts.shows_memory then 'done'
                    -- A prompt without memory means that it was off, unless there was none to show yet.
                    -- Hermes's own scheduler and delegation always switch it off.
                    when
                        not prompts.shows_memory and prompts.started_at < first_entry.seen_at
                        and prompts.source not in ('cron', 'subagent') then 'done'
                end as state,
                coalesce(writes.entry_count, 0) as facts_written,
                coalesce(prompts.ended_at, prompts.started_at) as updated_at
            from prompts
            cross join first_entry
            cross join hidden_plugin
            cross join settings
            left join talk on prompts.id = talk.session_id
            left join writes on prompts.id = writes.session_id
        )

        select * from judged
        where state is not null
    {% endset %}

    {#- A session has one system prompt, so it stands as one turn. -#}
    {% set events %}
        select
            sessions.id as turn_id,
            sessions.started_at as created_at,
            sessions.source,
            sessions.model,
            parts.kind,
            parts.lane
        from prompted_sessions as sessions
        inner join (
            select 'turn/start' as kind, null as lane, '' as heading
            {% for lane, heading in headings.items() %}
            union all select 'inject', '{{ lane }}', '{{ heading }}'
            {% endfor %}
            union all select 'turn/end', null, ''
        ) as parts on parts.lane is null or {{ find }}(sessions.system_prompt, parts.heading) > 0
        where sessions.system_prompt <> ''
    {% endset %}

    {#- Newer versions keep each distinct prompt once, in a table of its own. -#}
    {% set reply_columns = [
        'messages.tool_name', 'messages.tool_call_id', 'messages.tool_calls', 'messages.timestamp',
        'sessions.parent_session_id',
    ] %}
    {% set event_variants, extraction_variants = [], [] %}
    {% for is_shared, counts_calls in [(true, true), (false, true), (false, false)] %}
        {% set prompted_sessions %}
            with prompted_sessions as (
                select
                    sessions.id,
                    sessions.source,
                    sessions.model,
                    sessions.started_at,
                    sessions.ended_at,
                    {{ 'sessions.api_call_count' if counts_calls else '0 as api_call_count' }},
                {% if is_shared %}
                    coalesce(shared.prompt, sessions.system_prompt) as system_prompt
                from {{ prefix }}sessions as sessions
                left join {{ prefix }}system_prompts as shared on sessions.system_prompt_hash = shared.hash
                {% else %}
                    sessions.system_prompt
                from {{ prefix }}sessions as sessions
                {% endif %}
            )
        {% endset %}
        {% set needs = ['sessions.source', 'sessions.model', 'sessions.ended_at', 'sessions.system_prompt']
            + (['sessions.system_prompt_hash', 'system_prompts.prompt'] if is_shared else [])
            + (['sessions.api_call_count'] if counts_calls else []) %}
        {% do event_variants.append({'store': 'hermes', 'query': prompted_sessions ~ events, 'needs': needs}) %}
        {% do extraction_variants.append({
            'store': 'hermes',
            'query': prompted_sessions ~ ',' ~ extractions,
            'needs': needs + reply_columns,
            'settings': settings,
            'values': {'state': {'deferred': ['open']}},
        }) %}
    {% endfor %}

    {{ return({
        'title': 'Hermes Agent',
        'engines': ['duckdb', 'postgres'],
        'stores': {
            'hermes': {
                'file': 'state.db',
                'holds': ['sessions.started_at', 'sessions.end_reason', 'sessions.model_config', 'messages.session_id'],
            },
        },
        'inputs': {
            'events': event_variants + [none],
            'saves': {'store': 'hermes', 'table': 'sessions', 'columns': {'saved_at': 'started_at', 'size': none}},
            'extractions': extraction_variants + [none],
            'memories': [{'store': 'hermes', 'query': memories, 'needs': reply_columns}, none],
        },
        'seeds': {'lanes': [{'lane': 'memory'}, {'lane': 'user_profile'}]},
        'shows': [
            'For each session, whether it wrote to memory, chose not to, was refused, or is still open.',
            'That sessions go on while memories have stopped.',
            'Which sessions had the lanes memory and user_profile in their system prompt.',
        ],
        'cannot_show': [
            'Whether an entry is still in the file: the files do not say which session wrote it.',
            'What a background review or a memory plugin wrote. A session that wrote nothing is cant_tell'
            ~ ' if either may have, or if it ran with memory off.',
        ],
    }) }}
{% endmacro %}
