{#- Names, read as scripts/lanewatch/inputs/load/names.py reads them. `name_form` has the tables. -#}

{#- A name in its one spelling: accents composed, and stray white space dropped. -#}
{% macro normal_name(text) -%}
    {%- set form = lanewatch.name_form() -%}
    {{ "trim(both {} from translate({}, {}, '{}'))".format(
        lanewatch.literal(' \n'),
        lanewatch.compose(text),
        lanewatch.literal(form.as_space ~ form.dropped),
        ' ' * form.as_space | length
    ) }}
{%- endmacro %}


{#- A query for the names that pass whatever their form. -#}
{% macro declared_names() -%}
    select lane as name from {{ ref('stg_lanewatch__declared_lanes') }}
    union all select stack from {{ ref('stg_lanewatch__stacks') }}
    union all select source from {{ ref('stg_lanewatch__entry_paths') }}
    union all select stack from {{ ref('stg_lanewatch__entry_paths') }} where stack is not null
{%- endmacro %}


{#- The normal name, the mark of a garbled value for a user's text, or a credential's stand-in. -#}
{% macro checked_name(text, is_declarable=true, may_be_hash=true) -%}
    {%- set form = lanewatch.name_form() %}
    {%- set name = lanewatch.normal_name(text) -%}
    case
        when {{ text }} is null then {{ text }}
        when {{ lanewatch.matches(text, '^[A-Za-z0-9][A-Za-z0-9_/-]{0,63}$') }}
            and not {{ lanewatch.is_secret(text, may_be_hash) }}
            then {{ text }}
        {%- if is_declarable %}
        when {{ name }} in ({{ lanewatch.declared_names() }}) then {{ name }}
        {%- endif %}
        when {{ lanewatch.is_secret(name, may_be_hash) }} then {{ lanewatch.stand_in(name, 'secret') }}
        when length({{ name }}) <= {{ form.max_length }}
            and not {{ lanewatch.matches('lower(' ~ name ~ ')', form.not_a_name | join('|')) }}
            then {{ name }}
        else {{ lanewatch.garbled() }}
    end
{%- endmacro %}


{#- A value without its content: `12 KB` is `## a`. -#}
{% macro shape_of(text) -%}
    left({{ lanewatch.replace_matches(
        lanewatch.replace_matches(lanewatch.normal_name(text), '[^ -@]+', 'a'), '[0-9]', '#'
    ) }}, 32)
{%- endmacro %}
