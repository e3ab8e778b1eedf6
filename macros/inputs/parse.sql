{#- Text as people and programs write it, read on any engine. What cannot be read becomes NULL. -#}

{% macro null_as(data_type) %}
    {{ return('cast(null as ' ~ (dbt.type_string() if data_type == 'text' else data_type) ~ ')') }}
{% endmacro %}


{% macro slashed_date_pattern() %}
    {{ return('^ *([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([0-9]{4})( [0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?)? *$') }}
{% endmacro %}


{% macro local_to_utc(timestamp) %}
    {% set zone = lanewatch.setting('time_zone') %}
    {{ return(timestamp if zone == 'UTC' else lanewatch.zone_to_utc(timestamp, zone)) }}
{% endmacro %}


{#- A day first or a month first, as a zoneless timestamp. Without the setting, only where it is plain. -#}
{% macro parse_slashed_date(text) %}
    {%- set part = [] %}
    {%- for n in range(1, 5) %}
        {%- do part.append(lanewatch.match_group(text, lanewatch.slashed_date_pattern(), n)) %}
    {%- endfor %}
    {%- set first, second, year, clock = part %}
    {%- set order = lanewatch.setting('date_order') %}
    {%- set month_and_day %}
        case
            {%- if order is none %}
            when cast({{ first }} as integer) > 12 then {{ second }} || '-' || {{ first }}
            when cast({{ second }} as integer) > 12 or cast({{ first }} as integer) = cast({{ second }} as integer)
                then {{ first }} || '-' || {{ second }}
            {%- else %}
            when true then {{ second ~ " || '-' || " ~ first if order == 'dmy' else first ~ " || '-' || " ~ second }}
            {%- endif %}
        end
    {%- endset %}
    {{- lanewatch.try_local_time(
        '(' ~ year ~ " || '-' || " ~ month_and_day ~ ' || coalesce(' ~ clock ~ ", ''))"
    ) -}}
{% endmacro %}


{#- A date such as 03/04/2026 or 23/09/26, which only `lanewatch_date_order` can settle. -#}
{% macro is_ambiguous_date(text) %}
    {% if lanewatch.setting('date_order') %}
        {{ return('false') }}
    {% endif %}
    {% set month = '(0?[1-9]|1[0-2])[-/.]' %}
    {% set short_year = '[0-9]{1,2}[-/.]' ~ month ~ '[0-9]{2}([ ,].*)?$' %}
    {#- Only the loader reads a year of two digits. -#}
    {% set dates = [month ~ month ~ '[0-9]{4}'] + ([short_year] if lanewatch.is_standalone() else []) %}
    {{ return(lanewatch.matches(text, '^ *(' ~ dates | join('|') ~ ')')) }}
{% endmacro %}


{#-
    Text as a UTC timestamp. An epoch's unit follows from its size: each unit covers 1973 to 2103, and
    the ranges do not touch, so a small number is unreadable and never a time in 1970. Digits that
    spell a date are that date, unless they are also epoch seconds up to the end of next year. An epoch
    that a spreadsheet has rounded, such as 1.79017E+12, is off by hours, and so unreadable.
-#}
{% macro parse_time(text) %}
    {%- set day = '[0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2}' %}
    {%- set clock = '[T ][0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.][0-9]+)?)?' %}
    {%- set zoned = '^ *(' ~ day ~ clock ~ ') ?(?:[Zz]|UTC|GMT|([+-])([01][0-9]):?([0-5][0-9])?) *$' %}
    {%- set offset = [] %}
    {%- for n in (2, 3, 4) %}
        {%- do offset.append('coalesce(' ~ lanewatch.match_group(text, zoned, n) ~ ", '')") %}
    {%- endfor %}
    {%- set compact = '^20[0-9]{2}(0[1-9]|1[0-2])[0-3][0-9]([0-2][0-9]([0-5][0-9]){0,2})?$' %}
    {%- set spelled_out = [] %}
    {%- for mark, start in [('-', 5), ('-', 7), (' ', 9), (':', 11), (':', 13)] %}
        {%- do spelled_out.append("'{}' || substr({} || '000000', {}, 2)".format(mark, text, start)) %}
    {%- endfor %}
    {%- set number = lanewatch.try_number(text) -%}
    case
        when {{ text }} is null then null
        when {{ text }} like '____-__-_____:__:__'
            then {{ lanewatch.local_to_utc(lanewatch.try_local_time(text)) }}
        when {{ text }} like '____-__-__T__:__:__%Z'
            then {{ lanewatch.try_local_time("replace(" ~ text ~ ", 'Z', '')") }}
        when {{ text }} like '20%' and {{ lanewatch.matches(text, compact) }}
            and (length({{ text }}) <> 10 or {{ number }} > {{ (run_started_at.year - 1968) * 31557600 }})
            then {{ lanewatch.local_to_utc(lanewatch.try_local_time(
                '(substr(' ~ text ~ ', 1, 4) || ' ~ spelled_out | join(' || ') ~ ')'
            )) }}
        when {{ text }} like '%E+%' and length(trim({{ text }})) <= 11 then null
        when {{ lanewatch.matches(text, '^ *[0-9]+([.][0-9]+)?([eE][+]?[0-9]{1,2})? *$') }}
            then {% set micros -%}
                cast(round(case
                    {%- for unit in (0, 3, 6, 9) %}
                    when {{ number }} between 1e{{ 8 + unit }} and 4.2e{{ 9 + unit }}
                        then {{ number }} * 1e{{ 6 - unit }}
                    {%- endfor %}
                end) as bigint)
            {%- endset %}{{ lanewatch.from_epoch_micros(micros) }}
        when {{ lanewatch.matches(text, '^ *' ~ day ~ '(?:' ~ clock ~ ')? *$') }}
            then {{ lanewatch.local_to_utc(lanewatch.try_local_time("replace(trim(" ~ text ~ "), '/', '-')")) }}
        when {{ lanewatch.matches(text, zoned) }}
            then {{ lanewatch.add_minutes(
                lanewatch.try_local_time("replace(" ~ lanewatch.match_group(text, zoned, 1) ~ ", '/', '-')"),
                "case when " ~ offset[0] ~ " = '-' then 1 else -1 end"
                ~ " * (60 * cast('0' || " ~ offset[1] ~ " as integer) + cast('0' || " ~ offset[2] ~ ' as integer))'
            ) }}
        when {{ lanewatch.matches(text, lanewatch.slashed_date_pattern()) }}
            then {{ lanewatch.local_to_utc(lanewatch.parse_slashed_date(text)) }}
    end
{%- endmacro %}


{#- A calendar day in a seed. No zone applies to it. -#}
{% macro parse_day(text) -%}
    cast(case
        when {{ lanewatch.matches(text, '^[0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2}([T ].*)?$') }}
            then {{ lanewatch.try_local_time("replace(" ~ lanewatch.match_group(text, '^([-/0-9]+)', 1) ~ ", '/', '-')") }}
        when {{ lanewatch.matches(text, lanewatch.slashed_date_pattern()) }}
            then {{ lanewatch.parse_slashed_date(text) }}
    end as date)
{%- endmacro %}


{% macro parse_flag(text) -%}
    case
        {%- for flag in ['true', 'false'] %}
        when lower(trim({{ text }})) in ('{{ lanewatch.spellings()[flag] | join("', '") }}') then {{ flag }}
        {%- endfor %}
    end
{%- endmacro %}


{#- Text in lower case, to compare with `value`. PostgreSQL would lower only ASCII letters. -#}
{% macro lower_case(text, value) %}
    {% set lowered = ['lower(' ~ text ~ ')'] %}
    {% for letter in value | unique if not letter.isascii() and letter | upper | length == 1 %}
        {% do lowered.append("replace({}, '{}', '{}')".format(lowered[-1], letter | upper, letter)) %}
    {% endfor %}
    {{ return(lowered[-1]) }}
{% endmacro %}


{#- Whether the text equals one of the values, in any letter case. A trailing * matches any rest. -#}
{% macro is_one_of(text, values) %}
    {% set tests = [] %}
    {% for value in (values if values is iterable and values is not string else [values]) %}
        {% set value = value | string | lower %}
        {% set text_in_lower = lanewatch.lower_case(text, value) %}
        {% if value == '*' %}
            {{ return('true') }}
        {% elif value.endswith('*') %}
            {% set prefix = modules.re.sub('([!%_])', '!\\1', value[:-1]) %}
            {% do tests.append(text_in_lower ~ ' like ' ~ lanewatch.literal(prefix ~ '%') ~ " escape '!'") %}
        {% else %}
            {% do tests.append(text_in_lower ~ ' = ' ~ lanewatch.literal(value)) %}
        {% endif %}
    {% endfor %}
    {{ return('(' ~ tests | join(' or ') ~ ')' if tests else 'false') }}
{% endmacro %}


{#- The first meaning whose values the text matches, else `otherwise`. -#}
{% macro meaning_of(text, meanings, otherwise) -%}
    case
        {%- for meaning, values in meanings.items() %}
        when {{ lanewatch.is_one_of(text, values) }} then '{{ meaning }}'
        {%- endfor %}
        else '{{ otherwise }}'
    end
{%- endmacro %}
