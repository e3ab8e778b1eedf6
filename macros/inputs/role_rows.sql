{#- The models of the project that `lanewatch measure` builds. -#}

{#-
    A role's rows as a table that needs no mapping: columns and values go by their usual names,
    times carry their zone, and each slice is a column.
-#}
{% macro role_rows(role) %}
    {% set spec = lanewatch.input_roles()[role] %}
    {% set columns = {} %}
    {% if 'forms' in spec %}
        {% set relation = '(' ~ lanewatch.trace_rows(role) ~ ')' %}
        {% for name, form in spec.forms.items() %}
            {% do columns.update({name: "timezone('UTC', " ~ name ~ ')' if form == 'time' else name}) %}
        {% endfor %}
    {% else %}
        {% set input = lanewatch.input(role) %}
        {% set relation = input.relation %}
        {% set found = "select present_columns from " ~ lanewatch.loaded_table('inputs') ~ " where input = '" ~ role ~ "'" %}
        {% set present = (run_query(found)[0][0] or '').split(',') if execute else [] %}
        {% for name in spec.columns if name in present %}
            {% do columns.update({name: lanewatch.usual_value(input, name, spec['values'])}) %}
        {% endfor %}
    {% endif %}
    {% for name in lanewatch.slice_names() if spec.get('is_sliced') and name not in columns %}
        {% do columns.update({name: lanewatch.slice_value('slices', name)}) %}
    {% endfor %}
    select
        {%- for name, sql in columns.items() %}
        {{ sql }} as "{{ name | replace('"', '""') }}",
        {%- endfor %}
    from {{ relation }}
    order by all
{% endmacro %}


{#- A column of a log, with the usual word for each meaning in place of the store's own. -#}
{% macro usual_value(input, name, usual) -%}
    {%- set text = lanewatch.raw_text(input, name) %}
    {%- set meanings = input.meanings.get(name.removeprefix('meta_')) %}
    {%- set words = usual.get(name.removeprefix('meta_')) %}
    {%- if name in lanewatch.column_forms().time -%}
        timezone('UTC', {{ lanewatch.time_of(input, name) }})
    {%- elif name == 'meta' -%}
        {%- set values = {} %}
        {%- for key in lanewatch.meta_keys() %}
            {%- do values.update({key: lanewatch.usual_value(input, 'meta_' ~ key, usual)}) %}
        {%- endfor -%}
        case when {{ lanewatch.flag_of(input, 'meta_is_torn') }} then '{' else {{ lanewatch.slices_from(values) }} end
    {%- elif meanings != words -%}
        case
            when {{ text }} is null then null
            {%- for meaning, values in meanings.items() %}
            when {{ lanewatch.is_one_of(text, values) }} then '{{ words[meaning][0] | replace('*', '') }}'
            {%- endfor %}
            when {{ lanewatch.is_one_of(text, words.values() | sum(start=[])) }} then '(other)'
            else {{ text }}
        end
    {%- else -%}
        {{ text }}
    {%- endif %}
{%- endmacro %}


{#- What the rows lack. An audit of them could not know. -#}
{% macro unread_files() -%}
    select path || ' ' || coalesce(problem, 'has records that cannot be read as spans: ' || bad_records) || '.'
        as message,
        problem is not null as is_unread
    from {{ lanewatch.from_span_stores('trace_bookmarks') }} and (problem is not null or bad_records > 0)
    order by all
{%- endmacro %}
