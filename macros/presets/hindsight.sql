{#-
    Hindsight, in its PostgreSQL or as files of its tables. A save is a document of a bank. One whose
    retain failed or still runs has no row in `documents`, and is known from its operation.
-#}
{% macro hindsight_preset(engine, prefix) %}
    {% set is_postgres = engine == 'postgres' %}
    {% set cast = 'cast' if is_postgres else 'try_cast' %}

    {#-
        The last retain of each document. One that names no document stands for itself. A file is
        converted first, and gets a retain of its own only once that has succeeded.
    -#}
    {% set last_attempts %}
        operations as (
            select
                operation_id,
                bank_id,
                status,
                {{ cast }}(created_at as timestamptz) as created_at,
                {{ cast }}(updated_at as timestamptz) as updated_at,
                {{ cast }}(result_metadata as {{ 'jsonb' if is_postgres else 'json' }}) as result
            from {{ prefix }}async_operations
            where
                status <> 'cancelled'
                and (operation_type = 'retain' or (operation_type = 'file_convert_retain' and status <> 'completed'))
        ),

        named as (
            select
                bank_id,
                status,
                created_at,
                updated_at,
                {{ cast }}(result ->> 'unit_ids_count' as bigint) as unit_count,
                {{ cast }}(result ->> 'extraction_errors_count' as bigint) as error_count,
                coalesce(
                    nullif(result -> 'document_ids', '[]'),
                    {{ 'jsonb_build_array' if is_postgres else 'json_array' }}(
                        coalesce(result ->> 'document_id', 'operation:' || operation_id)
                    )
                ) as document_ids
            from operations
        ),

        attempts as (
            select
                bank_id,
                status,
                created_at,
                updated_at,
                unit_count,
                error_count,
                {% if is_postgres %}
                jsonb_array_length(document_ids) = 1 as is_alone,
                jsonb_array_elements_text(document_ids) as document_id
                {% else %}
                json_array_length(document_ids) = 1 as is_alone,
                unnest(document_ids ->> '$[*]') as document_id
                {% endif %}
            from named
        ),

        last_attempts as (
            select * from (
                select
                    *,
                    rank() over (partition by bank_id, document_id order by created_at desc) as recency
                from attempts
            ) as ranked
            where recency = 1
        )
    {% endset %}

    {% set saves %}
        with {{ last_attempts }}

        select
            bank_id,
            id,
            min(saved_at) as saved_at
        from (
            select bank_id, id, {{ cast }}(created_at as timestamptz) as saved_at
            from {{ prefix }}documents
            union all
            select bank_id, document_id, created_at
            from last_attempts
            where status <> 'completed' or (is_alone and error_count > 0)
        ) as known
        group by bank_id, id
    {% endset %}

    {% set extractions %}
        with {{ last_attempts }},

        judged as (
            select
                attempts.bank_id,
                attempts.document_id as save_id,
                case
                    when attempts.status in ('pending', 'processing') then 'pending'
                    -- It was sent again by a synchronous call, which leaves no operation.
                    when {{ cast }}(documents.updated_at as timestamptz)
                        > attempts.updated_at + interval '1 minute' then null
                    when attempts.status <> 'completed' then attempts.status
                    when attempts.is_alone and attempts.error_count > 0 then 'failed'
                    -- Older versions count no errors, and a batch does not say whose they are.
                    when attempts.error_count = 0 and documents.id is not null then 'done'
                end as state,
                case when attempts.is_alone or attempts.unit_count = 0 then attempts.unit_count end
                    as facts_written,
                attempts.created_at,
                attempts.updated_at
            from last_attempts as attempts
            left join {{ prefix }}documents as documents
                on attempts.bank_id = documents.bank_id and attempts.document_id = documents.id
        )

        select * from judged
        where state is not null
    {% endset %}

    {#- These types are drawn from other memories, and so count for no document. -#}
    {% set is_drawn = "fact_type in ('observation', 'opinion', 'mental_model')" %}
    {% set memories %}
        select bank_id, document_id, fact_type, created_at, null as invalid_at
        from {{ prefix }}memory_units
        union all
        select bank_id, document_id, fact_type, created_at, invalidated_at
        from {{ prefix }}invalidated_memory_units
    {% endset %}

    {% set in_bank = {'install_id': 'bank_id'} %}
    {% set units = {
        'store': 'hindsight',
        'columns': dict(
            in_bank,
            save_id={'sql': 'case when not ' ~ is_drawn ~ ' then document_id end', 'needs': ['document_id']},
            scope={'sql': "case when " ~ is_drawn ~ " then 'drawn' else 'extracted' end"},
            kind={'sql': "case when fact_type = 'observation' then fact_type when not " ~ is_drawn ~ " then 'fact' end"}
        ),
        'values': {'scope': {'from_save': ['extracted']}},
    } %}
    {% set operations = ['async_operations.result_metadata', 'async_operations.updated_at', 'documents.updated_at'] %}

    {{ return({
        'title': 'Hindsight',
        'engines': ['duckdb', 'postgres'],
        'schemas': {'postgres': 'public'},
        'stores': {
            'hindsight': {
                'file': "a folder of Hindsight's tables",
                'holds': ['documents.bank_id', 'memory_units.bank_id', 'memory_units.fact_type'],
            },
        },
        'inputs': {
            'saves': [
                {'store': 'hindsight', 'query': saves, 'needs': operations, 'columns': in_bank},
                {'store': 'hindsight', 'table': 'documents', 'columns': dict(in_bank, content_hash=none)},
            ],
            'extractions': [
                {'store': 'hindsight', 'query': extractions, 'needs': operations, 'columns': in_bank},
                none,
            ],
            'memories': [
                dict(units, query=memories, needs=['invalidated_memory_units.invalidated_at']),
                dict(units, table='memory_units'),
            ],
        },
        'shows': [
            'For each document of each bank, whether it was kept, held nothing, failed or still waits.',
            'That documents go on while memories have stopped.',
        ],
        'cannot_show': [
            'Whether a synchronous retain was read. It leaves no operation, so with no memory it is cant_tell,'
            ~ ' and one that failed leaves no row at all.',
        ],
    }) }}
{% endmacro %}
