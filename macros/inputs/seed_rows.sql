{#- The root project's name for a seed, or none if it does not supply that one. -#}
{% macro seed_name(name) %}
    {% set specs = lanewatch.seed_columns() %}
    {% set supplied = lanewatch.supplied_seeds() %}
    {% if supplied is none %}
        {% set is_expected = specs[name]['from'] != 'scan' %}
        {{ return(name if is_expected and (lanewatch.is_standalone() or lanewatch.root_has(name)) else none) }}
    {% endif %}
    {{ return(supplied.get(name)) }}
{% endmacro %}


{#-
    Whether the root project has a seed of that name. A model counts only if lanewatch_seeds lists it.

    This reads a private object of dbt's, and has to: dbt has no optional `ref`, `graph` is empty
    while it parses, and a seed that is read without a `ref` may not be loaded yet. The root is parsed
    first, so its seeds are there. A project that sets lanewatch_seeds never comes here.
-#}
{% macro root_has(name) %}
    {% set id = ['seed', project_name, name] | join('.') %}
    {% set is_there = id in builtins.ref.manifest.nodes %}
    {% do lanewatch.require_parsed_with(id, name) if is_there %}
    {{ return(is_there) }}
{% endmacro %}


{#- A partial parse takes in a new seed, but does not ask again which models should wait for it. -#}
{% macro require_parsed_with(id, name) %}
    {% if execute and id not in graph.nodes['model.lanewatch.stg_lanewatch__' ~ name].depends_on.nodes %}
        {% do exceptions.raise_compiler_error(
            'The seed ' ~ name ~ ' is newer than the last full parse. Run dbt once with'
            ~ ' --no-partial-parse, or list your seeds in the var lanewatch_seeds.'
        ) %}
    {% endif %}
{% endmacro %}


{#-
    A query for a seed's rows as trimmed text, with every column whether the file has it or not.
    Headers match in any letter case, and blank rows are left out.
-#}
{% macro seed_rows(name) -%}
    {%- set spec = lanewatch.seed_columns()[name] %}
    {%- set own_name = lanewatch.seed_name(name) %}
    {%- set relation = ref(project_name, own_name) if own_name else none %}
    {#- A preset that knows its program's registry stands in for a seed that the project lacks. #}
    {%- set known = lanewatch.preset_part('seeds').get(name) if spec['from'] != 'hand' and not own_name %}
    {%- if known %}
        {%- set rows = [] %}
        {%- for row in known %}
            {%- do rows.append((dict(dict.fromkeys(spec.columns), **row)).values() | list) %}
        {%- endfor %}
        {{- return(lanewatch.literal_rows(dict.fromkeys(spec.columns, 'text'), rows)) }}
    {%- endif %}
    {%- set cells = {} %}
    {%- for column in (lanewatch.columns_of(relation) if execute and own_name else []) %}
        {%- set key = column.name | trim | lower | replace(' ', '_') %}
        {%- do cells.update({key: lanewatch.seed_cell(key, lanewatch.to_text(adapter.quote(column.name)))}) %}
    {%- endfor %}
    {%- if execute and own_name and not cells and flags.WHICH in ('build', 'run') and not load_relation(relation) %}
        {%- do exceptions.raise_compiler_error(
            'lanewatch: the seed ' ~ own_name ~ ' is not loaded. Run dbt seed first, or a whole dbt build.'
        ) %}
    {%- endif -%}
    select
        {%- for column in spec.columns + spec.get('extra', []) %}
        {{ cells.get(column, lanewatch.null_as('text')) }} as {{ column }}{{ ',' if not loop.last }}
        {%- endfor %}
    {%- if cells %}
    from {{ relation }}
    where coalesce({{ cells.values() | join(', ') }}) is not null
    {%- else %}
    where 1 = 0
    {%- endif %}
{%- endmacro %}


{#- A cell, trimmed, and without the apostrophe that keeps a spreadsheet from running it. -#}
{% macro seed_cell(column, text) -%}
    {%- set cell -%}
        case when {{ lanewatch.matches(text, "^'+[=+@-]") }} then substr({{ text }}, 2) else {{ text }} end
    {%- endset -%}
    nullif({{ lanewatch.normal_name(cell) if column in lanewatch.name_form().seed_columns else 'trim(' ~ cell ~ ')' }}, '')
{%- endmacro %}


{#- What the scanner found: in this build, or in the seeds that `lanewatch scan` wrote. -#}
{% macro scan_rows(name) -%}
    {%- if lanewatch.is_standalone() -%}
    select
        {%- for column in lanewatch.seed_columns()[name].columns + lanewatch.seed_columns()[name].get('extra', []) %}
        {{ lanewatch.normal_name(column) if column in lanewatch.name_form().seed_columns else column }} as {{ column }}
        {{- ',' if not loop.last }}
        {%- endfor %}
    from {{ lanewatch.loaded_table(name) }}
    {%- else -%}
    {{ lanewatch.seed_rows(name) }}
    {%- endif %}
{%- endmacro %}


{#- A query for rows that are known when the model is compiled. `types` maps columns to types. -#}
{% macro literal_rows(types, rows) -%}
    {%- if not execute %}
        {{- return('') }}
    {%- endif -%}
    select
        {%- for column, data_type in types.items() %}
        cast({{ column }} as {{ dbt.type_string() if data_type == 'text' else data_type }}) as {{ column }}
        {{- ',' if not loop.last }}
        {%- endfor %}
    from (
        values
        {%- for row in rows or [[none] * types | length] %}
        ({% for cell in row %}{{ 'null' if cell is none else lanewatch.literal(cell) }}{{ ', ' if not loop.last }}{% endfor %})
        {{- ',' if not loop.last }}
        {%- endfor %}
    ) as literal_rows ({{ types | join(', ') }})
    {{- ' where 1 = 0' if not rows }}
{%- endmacro %}
