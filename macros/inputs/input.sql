{#-
    One role, ready for staging: its status, the relation to select from, what its values mean, and
    for each column that can be read, the SQL and the type (text, integer, local or instant).
    A role that is not mapped has no rows, but for those that the mirror of the log has kept.
-#}
{% macro input(role) %}
    {% set mapping = lanewatch.role_mapping(role) %}
    {% set found = (
        lanewatch.loaded_input(role) if lanewatch.is_standalone() else lanewatch.warehouse_input(role, mapping)
    ) %}
    {% do found.update({'meanings': (mapping or lanewatch.input_roles()[role])['values']}) %}
    {% do found.update({'role': role, 'may_have_rows': mapping is not none or role == 'events'}) %}
    {{ return(found) }}
{% endmacro %}


{#- The name of a role's store, as a column. A warehouse has no stores. -#}
{% macro store_of(role) %}
    {% set mapping = lanewatch.is_standalone() and lanewatch.role_mapping(role) %}
    {% set name = mapping and lanewatch.store_name(mapping) %}
    {{ return(lanewatch.literal(name) if name else lanewatch.null_as('text')) }}
{% endmacro %}


{#- The roles that a build reads. Those of traces, and any with no usual table, count only where they are mapped. -#}
{% macro roles_in_use() %}
    {% set roles, mapped = {}, lanewatch.setting('inputs') %}
    {% set preset = lanewatch.preset_part('inputs') %}
    {% for role, spec in lanewatch.input_roles().items() if (spec.tables and 'forms' not in spec) or mapped.get(role) or role in preset %}
        {% do roles.update({role: spec}) %}
    {% endfor %}
    {{ return(roles) }}
{% endmacro %}


{#- Puts a model after what any input needs, so that its place in the graph is the same for every mapping. -#}
{% macro depend_on_inputs() %}
    {% do ref('stg_lanewatch__number_points') %}
    {% do ref('lanewatch_load') if lanewatch.is_standalone() %}
{% endmacro %}


{#- A table that the loader wrote. The ref puts the load before whatever reads it. -#}
{% macro loaded_table(name) %}
    {% do ref('lanewatch_load') %}
    {{ return(source('lanewatch_raw', name)) }}
{% endmacro %}


{#-
    A raw table has every column of its role, so this SQL is the same for every store. Which of them
    the store really had is in stg_lanewatch__inputs.
-#}
{% macro loaded_input(role) %}
    {% set columns, times = {}, lanewatch.column_forms().time %}
    {% for name in lanewatch.input_roles()[role].columns if name != 'meta' %}
        {% do columns.update({name: {'sql': adapter.quote(name), 'type': 'text'}}) %}
        {% if name in times %}
            {% do columns[name].update({'parsed_time': name ~ '_utc'}) %}
        {% endif %}
    {% endfor %}
    {% set flags = {'is_garbled': 'is_garbled'} %}
    {% if role == 'events' %}
        {% do columns.update({'id': {'sql': 'position', 'type': 'integer'}}) %}
        {% for key in lanewatch.meta_keys() %}
            {% do columns.update({'meta_' ~ key: {'sql': 'meta_' ~ key, 'type': 'text'}}) %}
        {% endfor %}
        {% do flags.update({'is_gone': 'is_gone', 'meta_is_torn': 'meta_is_torn'}) %}
    {% endif %}
    {{ return({'relation': lanewatch.loaded_table(role), 'columns': columns, 'flags': flags, 'slices': 'slices'}) }}
{% endmacro %}


{#- A query for what was found of each role: by the loader, or just now in the warehouse. -#}
{% macro input_statuses() -%}
    {%- set types = {
        'input': 'text', 'status': 'text', 'store': 'text', 'location': 'text', 'table_name': 'text',
        'is_optional': 'boolean', 'present_columns': 'text', 'missing_columns': 'text',
    } %}
    {%- if lanewatch.is_standalone() -%}
    select {{ types | join(', ') }} from {{ lanewatch.loaded_table('inputs') }}
    where input in ('traces', '{{ lanewatch.roles_in_use() | join("', '") }}')
    {%- else %}
        {%- set rows = [] %}
        {%- for role in lanewatch.roles_in_use() %}
            {%- set found = lanewatch.input(role) %}
            {%- set present, missing = found.get('present', []), found.get('missing', []) %}
            {%- do rows.append(
                [role, found.status, none, found.location, found.get('table'), 'false', present | join(','), missing | join(',')]
            ) %}
        {%- endfor -%}
    {{ lanewatch.literal_rows(types, rows) }}
    {%- endif %}
{%- endmacro %}


{#- For a row of `input_statuses`: whether the store has that column of the role. -#}
{% macro lists_column(name) -%}
    coalesce(position(',' || {{ name }} || ',' in ',' || present_columns || ',') > 0, false)
{%- endmacro %}


{#- For `dbt source freshness`: an input's newest row, as the last build saw it. One that is not configured cannot be late. -#}
{% macro newest_row_query(role) -%}
    select max(case when status = 'not_configured' then {{ lanewatch.instant_to_utc('now()') }} else newest_at end)
    from {{ lanewatch.own_relation('source_health') }} where input = '{{ role }}'
{%- endmacro %}
