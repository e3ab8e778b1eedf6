{#- What is shown of a value that may be a user's text or a credential. `name_form` has the tables. -#}

{#- Such as `(unnamed 1a2b3c4d5e6f)`. Two values stay two, so no count and no verdict changes. -#}
{% macro stand_in(text, label) -%}
    '({{ label }} ' || left(md5({{ text }}), {{ lanewatch.name_form().digits }}) || ')'
{%- endmacro %}


{% macro is_secret(text, may_be_hash=true) -%}
    {%- set form = lanewatch.name_form() -%}
    {{ lanewatch.matches('lower(' ~ text ~ ')', (form.secret + ([] if may_be_hash else [form.opaque])) | join('|')) }}
{%- endmacro %}


{#- An id or a slice as it is written, unless it holds a credential. -#}
{% macro without_secret(text) -%}
    case
        when {{ lanewatch.is_secret(text) }} then {{ lanewatch.stand_in('trim(' ~ text ~ ')', 'secret') }}
        else {{ text }}
    end
{%- endmacro %}


{#- A checked name of a column that was only recognised. `meanings` are lists of values that have one. -#}
{% macro evident_name(name, word, meanings) -%}
    case
        when {{ name }} is null or {{ lanewatch.matches(name, word) }} then {{ name }}
        when {{ name }} in ('', {{ lanewatch.garbled() }}) or {{ name }} like '(secret %' then {{ name }}
        {%- for values in meanings %}
        when {{ lanewatch.is_one_of(name, values) }} then {{ name }}
        {%- endfor %}
        when lower({{ name }}) in (select lower(name) from ({{ lanewatch.declared_names() }}) as declared)
            then {{ name }}
        when {{ name }} in ({{ lanewatch.earned_names() }}) then {{ name }}
        else {{ lanewatch.stand_in(name, 'unnamed') }}
    end
{%- endmacro %}


{#- A query for them. None in the model that finds them, which has to see each value as it is. -#}
{% macro earned_names() %}
    {{ return(none if model.name == 'lanewatch_names' else 'select name from ' ~ ref('lanewatch_names')) }}
{% endmacro %}


{#- For lanewatch_names: one more branch of its union for each recognised column that the role has. -#}
{% macro name_sightings(role) %}
    {%- set form = lanewatch.name_form() %}
    {%- set input = lanewatch.input(role) %}
    {%- set time = form.occasions[role].time %}
    {%- set stored_at = lanewatch.stored_time_of(input, time) %}
    {%- for name in input.get('recognised', []) %}
        union all
        select
            {{ lanewatch.raw_text(input, name) }},
            {{ lanewatch.install_of(input) }} || '/' || coalesce(
                {%- for id in form.occasions[role].ids %}
                nullif({{ lanewatch.raw_text(input, id) }}, ''),
                {%- endfor %}
                {{ lanewatch.raw_text(input, time) }}, ''
            ),
            {{ lanewatch.time_of(input, time) }}
        from {{ input.relation }}
        where not {{ lanewatch.matches(lanewatch.raw_text(input, name), form.word_in.get(role ~ '.' ~ name, form.word)) }}
            {%- if is_incremental() and lanewatch.setting('late_days') is not none %}
            and {{ stored_at }} > {{ lanewatch.as_of(days=lanewatch.setting('liveness_days')) }}
            {%- endif %}
    {%- endfor %}
{% endmacro %}


{#- A traced name as a lane. Spans whose names have no evidence are one lane of their kind. -#}
{% macro pooled_name(name) -%}
    case
        when {{ name }} like '%:(unnamed %)' then split_part({{ name }}, ':', 1) || ':unnamed'
        else {{ name }}
    end
{%- endmacro %}
