{#- One column of `lanewatch.input(role)` as a whole number. What cannot be read for sure is NULL. -#}
{% macro integer_of(input, name) %}
    {% set points = ref('stg_lanewatch__number_points') %}
    {% if name not in input.columns %}
        {{ return(lanewatch.null_as('bigint')) }}
    {% elif input.columns[name].type == 'integer' %}
        {{ return('cast(' ~ input.columns[name].sql ~ ' as bigint)') }}
    {% endif %}
    {% set text = lanewatch.raw_text(input, name) %}
    {% if not lanewatch.may_group_digits(input, name) %}
        {{ return(lanewatch.try_integer(text)) }}
    {% endif %}

    {#- In a whole number, a comma or a space before three digits can only separate thousands. -#}
    {% set marks = ", '\u00a0\u202f" %}
    {% set forms = lanewatch.point_forms() %}
    {% set without_points = lanewatch.try_integer("replace(split_part(" ~ text ~ ", ',', 1), '.', '')") %}
    {% set value -%}
    case
        when {{ text }} like '%.%' and {{ lanewatch.matches(text, forms.either) }}
            then {% if name in lanewatch.columns_with_points(input) -%}
            case (select max({{ input.role }}_{{ name }}) from {{ points }})
                when 'decimal' then {{ lanewatch.try_integer(text) }}
                when 'thousands' then {{ without_points }}
            end
            {%- else %}null{% endif %}
        else coalesce({{ lanewatch.try_integer(text) }}, case
            when {{ lanewatch.matches(text, forms.thousands) }} then {{ without_points }}
            when {{ lanewatch.matches(text, '^ *[1-9][0-9]{0,2}([' ~ marks ~ '][0-9]{3})+([.]0+)? *$') }}
                then {{ lanewatch.try_integer('translate(' ~ text ~ ', ' ~ lanewatch.literal(marks) ~ ", '')") }}
        end)
    end
    {%- endset %}
    {{ return(value) }}
{% endmacro %}


{#- Values whose point can only separate thousands, as in 1.200.000, or may be either, as in 48.000. -#}
{% macro point_forms() %}
    {{ return({
        'thousands': '^ *[1-9][0-9]{0,2}[.][0-9]{3}(([.][0-9]{3})+(,0+)?|,0+) *$',
        'either': '^ *[1-9][0-9]{0,2}[.][0-9]{3} *$',
    }) }}
{% endmacro %}


{#- A query for one row: what a point means in each column of an input. -#}
{% macro point_meanings(input) -%}
    select
        {%- for name in lanewatch.columns_with_points(input) %}
        {{ lanewatch.point_meaning(lanewatch.raw_text(input, name)) }} as {{ input.role }}_{{ name }}
        {{- ',' if not loop.last }}
        {%- endfor %}
    from {{ input.relation }}
    {%- if lanewatch.is_standalone() %}
    {#- Few inputs hold a point at all, and DuckDB sees that at a glance if asked column by column. #}
    where exists (
        {%- for name in lanewatch.columns_with_points(input) %}
        select 1 from {{ input.relation }} where {{ lanewatch.raw_text(input, name) }} like '%.%'
        {{- ' union all' if not loop.last }}
        {%- endfor %}
    )
    {%- endif %}
{%- endmacro %}


{#-
    An aggregate: what a point means in a column. Only a decimal one gives 0.000, 48.5 or 1200.000.
    1.200 is no whole number as a decimal, but a column of fractions would not also hold a plain 950.
-#}
{% macro point_meaning(text) -%}
    {%- set forms = lanewatch.point_forms() %}
    {%- set has = {} %}
    {%- for name, pattern in dict(forms, any='^ *[0-9][0-9,]*[.][0-9]+ *$', round='[.]000 *$').items() %}
        {%- do has.update({name: lanewatch.matches(text, pattern)}) %}
    {%- endfor %}
    {%- set pointed = 'bool_or(case when ' ~ text ~ " like '%.%' then " %}
    {%- set plain = 'max(case when ' ~ text ~ " not like '%.%' then length(" ~ text ~ ') end)' -%}
    case
        when {{ pointed }}{{ has.any }} and not {{ has.either }} end)
            then case when not {{ pointed }}{{ has.thousands }} end) then 'decimal' end
        when {{ pointed }}{{ has.thousands }} end) then 'thousands'
        when {{ pointed }}{{ has.either }} and not {{ has.round }} end) and {{ plain }} between 1 and 3
            then 'thousands'
    end
{%- endmacro %}


{#- Not where JSON or a numeric type has fixed the spelling. -#}
{% macro may_group_digits(input, name) %}
    {% set column = input.columns[name] %}
    {{ return(
        column.type != 'integer' and not name.startswith('meta_')
        and not column.get('data_type', '').startswith(('decimal', 'numeric', 'double', 'float', 'real'))
    ) }}
{% endmacro %}


{#- The columns whose other values are asked what a point means. `sql` in a warehouse is not run for that. -#}
{% macro columns_with_points(input) %}
    {% set names = [] %}
    {% for name in (lanewatch.column_forms().number if input.get('may_have_rows') else []) if name in input.columns %}
        {% set is_stored = input.columns[name].type == 'text' or 'data_type' in input.columns[name] %}
        {% do names.append(name) if is_stored and lanewatch.may_group_digits(input, name) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}
