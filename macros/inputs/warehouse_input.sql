{#- A role that is read in place: a dbt source, a model, a table or a query. -#}
{% macro warehouse_input(role, mapping) %}
    {% set found = {
        'status': 'not_configured',
        'location': none,
        'relation': '(select 1 as nothing_here where 1 = 0) as store_rows',
        'columns': {},
        'flags': {},
    } %}
    {% if not mapping %}
        {{ return(found) }}
    {% endif %}

    {% set relation = lanewatch.mapped_relation(role, mapping) %}
    {% if not execute %}
        {#- For their refs, which dbt has to see while it parses. -#}
        {% do lanewatch.declared_names() ~ lanewatch.earned_names() %}
        {{ return(found) }}
    {% endif %}
    {% set real_columns = lanewatch.columns_of(relation) %}
    {% set choice = lanewatch.choose_columns(role, mapping, real_columns | map(attribute='name') | list) %}
    {% set columns = lanewatch.typed_columns(choice.chosen, real_columns) %}
    {% do found.update({'present': columns | list, 'missing': choice.missing}) if real_columns %}
    {% do found.update(
        {'location': 'a query'} if relation is string
        else {'location': 'the model ' ~ mapping.ref, 'table': mapping.ref} if relation.is_cte
        else {'location': 'the schema ' ~ relation.schema, 'table': relation.identifier}
    ) %}

    {% if not real_columns %}
        {% do found.update({'status': 'table_missing'}) %}
    {% elif not choice.is_complete %}
        {% do found.update({'status': 'column_missing'}) %}
    {% else %}
        {% set filter = ' where ' ~ mapping.where ~ '\n' if mapping.get('where') else '' %}
        {#- Under --empty or --sample, a relation is a query that brings its own alias. -#}
        {% set is_narrowed = relation is not string and relation | string != relation.render() %}
        {% set rows = '(select * from ' ~ relation ~ ')' if is_narrowed else relation %}
        {% do found.update({
            'status': 'loaded',
            'relation': '(select * from ' ~ rows ~ ' as mapped' ~ filter ~ ') as store_rows',
            'columns': columns,
        }) %}
        {% do lanewatch.slice_in_place(found) %}
        {% do lanewatch.parse_in_place(found, role, mapping) %}
    {% endif %}
    {{ return(found) }}
{% endmacro %}


{% macro mapped_relation(role, mapping) %}
    {% if 'query' in mapping %}
        {{ return('(' ~ mapping.query.strip().rstrip(';') ~ '\n)') }}
    {% elif 'ref' in mapping %}
        {{ return(ref(project_name, mapping.ref)) }}
    {% elif 'source' in mapping %}
        {% if mapping.source is string or mapping.source | length != 2 %}
            {% do lanewatch.refuse('inputs.' ~ role ~ '.source', 'must be [source name, table name]') %}
        {% endif %}
        {{ return(source(*mapping.source)) }}
    {% endif %}
    {% set parts = [none if target.type == 'spark' else target.database, target.schema] %}
    {% set written = mapping.table.split('.') %}
    {% set database, schema, identifier = (parts[:3 - written | length] + written)[-3:] %}
    {{ return(api.Relation.create(database=database, schema=schema, identifier=identifier)) }}
{% endmacro %}


{#- The SQL and the type of each column that `choose_columns` chose. -#}
{% macro typed_columns(chosen, real_columns) %}
    {% set types = dict(zip(real_columns | map(attribute='name'), real_columns | map(attribute='dtype') | map('lower'))) %}
    {% set columns = {} %}
    {% for name, how in chosen.items() %}
        {% do columns.update({name:
            {'sql': '(' ~ how.sql ~ ')', 'type': 'other'} if how is mapping
            else {'sql': adapter.quote(how), 'type': lanewatch.type_family(types[how]), 'data_type': types[how]}
        }) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{% macro type_family(data_type) %}
    {% if data_type in ('timestamptz', 'timestamp with time zone')
        or (data_type == 'timestamp' and target.type == 'spark') %}
        {{ return('instant') }}
    {% elif data_type == 'date' or data_type.startswith(('timestamp', 'datetime')) %}
        {{ return('local') }}
    {% elif data_type in ('bigint', 'integer', 'int', 'smallint') %}
        {{ return('integer') }}
    {% endif %}
    {{ return('other') }}
{% endmacro %}
