{#-
    Words with {columns} in them, as one text expression that is never NULL.
    {n|turn|turns} gives "1 turn" or "3 turns".
-#}
{% macro words(template) %}
    {% if not execute %}
        {{ return('') }}
    {% endif %}
    {% set pieces = [] %}
    {% for piece in modules.re.split('[{}]', template) %}
        {% if piece and loop.index is odd %}
            {% do pieces.append(lanewatch.literal(piece)) %}
        {% elif piece %}
            {% set parts = piece.split('|') %}
            {% do pieces.append('coalesce(' ~ lanewatch.to_text(parts[0]) ~ ", 'unknown')") %}
            {% if parts[1:] %}
                {% do pieces.append("case when {} = 1 then ' {}' else ' {}' end".format(*parts)) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {{ return(pieces | join(' || ')) }}
{% endmacro %}


{#-
    The select list of one rule's findings. `rule`, `subject` and `message` are templates for `words`.
    With `lane` and `seen_at`, evidence that ends by the lane's retirement raises no finding.
    `lane` also brings the lane's owner, and the place of its producer if `path` is not given.
    `coincides_with` adds a sentence to the message. `ended_rule` marks a row about a fault that is over.
-#}
{% macro finding(
    rule, subject, message, evidence='1', lane='null', seen_at='null', path='null', line='null',
    since_at='null', coincides_with='null', ended_rule='null'
) -%}
    {%- set text = dbt.type_string() -%}
    {{ lanewatch.words(rule) }} as rule,
    {{ lanewatch.words(subject) }} as subject,
    {{ lanewatch.words(message) }} as message,
    cast({{ evidence }} as bigint) as evidence_count,
    cast({{ lane }} as {{ text }}) as lane,
    cast({{ seen_at }} as timestamp) as seen_at,
    cast({{ path }} as {{ text }}) as path,
    cast({{ line }} as bigint) as line,
    cast({{ since_at }} as timestamp) as since_at,
    cast({{ coincides_with }} as {{ text }}) as coincides_with,
    cast({{ ended_rule }} as {{ text }}) as ended_rule
{%- endmacro %}


{#- A column whose name is a keyword on some engine. -#}
{% macro quoted(name) %}
    {{ return(adapter.quote(name)) }}
{% endmacro %}
