{#- Mail addresses stay in the marts, and are masked in all that is printed. `mail_form` says how. -#}

{#- Lines for dbt's log. An address that a registry declares as an owner stays. -#}
{% macro masked_lines(lines) %}
    {% set form = lanewatch.mail_form() %}
    {% set owners = lanewatch.owner_addresses() if modules.re.search(form.address, lines | join(' ')) else [] %}
    {% set masked = [] %}
    {% for line in lines %}
        {% set pieces = [] %}
        {% for piece in modules.re.split('(' ~ form.address ~ ')', line) %}
            {% do pieces.append(
                piece if loop.index is odd or piece in owners else form.prefix ~ local_md5(piece)[:form.digits]
            ) %}
        {% endfor %}
        {% do masked.append(pieces | join) %}
    {% endfor %}
    {{ return(masked) }}
{% endmacro %}


{% macro owner_addresses() %}
    {% set findings = lanewatch.own_relation('findings') %}
    {% if 'owner' not in lanewatch.columns_of(findings) | map(attribute='name') | list %}
        {{ return([]) }}
    {% endif %}
    {% set owners = run_query('select distinct owner from ' ~ findings) | map(attribute=0) | join(' ') %}
    {{ return(modules.re.findall(lanewatch.mail_form().address, owners)) }}
{% endmacro %}


{#- A waiver may name a subject as the marts have it, or as it is printed, with one or two masks. -#}
{% macro waiver_covers(subject, pattern) -%}
    {%- set once = lanewatch.with_first_address_masked(subject) -%}
    (
        {{ subject }} like {{ pattern }} escape '!'
        or {{ lanewatch.with_first_address_masked(once) }} like {{ pattern }} escape '!'
    )
{%- endmacro %}


{% macro with_first_address_masked(text) -%}
    {%- set form = lanewatch.mail_form() %}
    {%- set address = lanewatch.match_group(text, '(' ~ form.address ~ ')', 1) -%}
    case
        when {{ lanewatch.matches(text, form.address) }}
            then replace({{ text }}, {{ address }}, '{{ form.prefix }}' || left(md5({{ address }}), {{ form.digits }}))
        else {{ text }}
    end
{%- endmacro %}
