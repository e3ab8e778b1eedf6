{#-
    A query for a role of traces, typed, from all that feeds it: the table that it is mapped to, and
    the spans that the loader measured. Each row names its store.
-#}
{% macro trace_rows(role) -%}
    {%- set spec = lanewatch.trace_roles()[role] %}
    {%- set mapping = lanewatch.role_mapping(role) %}
    {%- do lanewatch.depend_on_inputs() %}
    {%- if lanewatch.is_standalone() -%}
    select {{ spec.forms | join(', ') }}{{ ', slices' if spec.get('is_sliced') }}, store
    from {{ lanewatch.from_span_stores('measured_' ~ role) }}
    {{ 'union all' if mapping }}
    {%- endif %}
    {%- if mapping or not lanewatch.is_standalone() %}
        {%- set input = lanewatch.input(role) %}
    select
        {%- for name, form in spec.forms.items() %}
        {{ lanewatch.value_of(input, name, form) }} as {{ name }},
        {%- endfor %}
        {%- if spec.get('is_sliced') %}
        {{ lanewatch.slices_of(input) }} as slices,
        {%- endif %}
        {{ lanewatch.store_of(role) }} as store
    from {{ input.relation }}
    {%- endif %}
{%- endmacro %}


{#- `trace_rows`, with one row for each key. Of several, the first in the order of `best` stays. -#}
{% macro distinct_trace_rows(role, best=[]) -%}
    {%- set spec = lanewatch.trace_roles()[role] %}
    {%- set names = spec.forms | list + ['store'] -%}
    select {{ names | join(', ') }}
    from (
        select
            *,
            row_number() over (
                partition by {{ spec.key | join(', ') }}
                order by {{ (best + names | reject('in', spec.key) | list) | join(' nulls last, ') }} nulls last
            ) as copy_number
        from ({{ lanewatch.trace_rows(role) }}) as all_rows
    ) as numbered
    where copy_number = 1
{%- endmacro %}


{#- One column of a mapped role, typed by its form. A turn that names no trace is its own. -#}
{% macro value_of(input, name, form) -%}
    {%- if name == 'trace_id' -%}
        coalesce({{ lanewatch.id_of(input, name) }}, {{ lanewatch.id_of(input, 'turn_id') }})
    {%- elif form == 'flag' -%}
        {{ lanewatch.parse_flag(lanewatch.raw_text(input, name)) }}
    {%- elif form == 'number' -%}
        nullif(greatest({{ lanewatch.integer_of(input, name) }}, -1), -1)
    {%- else -%}
        {{ lanewatch[{'id': 'id_of', 'name': 'text_of', 'time': 'time_of'}[form]](input, name) }}
    {%- endif %}
{%- endmacro %}


{#- A table that the loader keeps of spans. Rows of a store that is not there tonight do not count. -#}
{% macro from_span_stores(table) -%}
    {{ lanewatch.loaded_table(table) }}
    where store in (
        select store from {{ lanewatch.loaded_table('inputs') }} where input = 'traces' and status = 'loaded'
    )
{%- endmacro %}


{#- The lane of a traced name: its group in `lanewatch_traces`, else its bare name if only that is declared. -#}
{% macro traced_lane(name) -%}
    {%- set declared = ref('stg_lanewatch__declared_lanes') %}
    {%- set bare = 'substr(' ~ name ~ ", position(':' in " ~ name ~ ') + 1)' -%}
    case
        {%- for lane, patterns in lanewatch.trace_settings().lanes.items() %}
            {%- for pattern in patterns %}
                {%- set escaped = modules.re.sub('([!%_])', '!\\1', pattern) %}
        when {{ name }} like {{ lanewatch.literal(escaped | replace('*', '%') | replace('?', '_')) }} escape '!'
            then {{ lanewatch.literal(lane) }}
            {%- endfor %}
        {%- endfor %}
        when {{ name }} in (select lane from {{ declared }}) then {{ name }}
        when {{ bare }} in (select lane from {{ declared }}) then {{ bare }}
        else {{ lanewatch.pooled_name(name) }}
    end
{%- endmacro %}


{#- Whether a lane is of a `lane_kind` of stg_lanewatch__blind_spots. -#}
{% macro is_of_kind(lane, kind) -%}
    ({{ kind }} = '*' or position({{ kind }} || ':' in {{ lane }} || ':') = 1)
{%- endmacro %}
