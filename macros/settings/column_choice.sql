{#- Which of a table's columns play those of a role. The loader, `init` and a warehouse all ask here. -#}

{#-
    For each column and slice of the mapping, what could play it: names among `available`, or its
    {sql: ...} if the table has what that needs. The closer a spelling is, the more it is preferred.
-#}
{% macro column_candidates(role, mapping, available) %}
    {% set spec, prefix = lanewatch.input_roles()[role], lanewatch.slice_form().prefix %}
    {% set wanted = dict(spec.columns, **(mapping.get('columns') or {})) %}
    {% for name, how in (mapping.get('slices') or {}).items() %}
        {% do wanted.update({prefix ~ name: how}) %}
    {% endfor %}

    {% set blank = ' \t\n\r\u00a0\u200b\ufeff' %}
    {% set alike = {} %}
    {% for name in available %}
        {% do alike.setdefault(name.strip(blank).lower().split() | join('_'), []).append(name) %}
    {% endfor %}

    {% set candidates = {} %}
    {% for column, how in wanted.items() %}
        {% set found = [] %}
        {% for name in (how.get('needs') if how is mapping else [how] if how is string else how) or [] %}
            {% do found.append(alike.get(name.strip(blank).lower().split() | join('_'), [])) %}
        {% endfor %}
        {% set names = found | sum(start=[]) %}
        {% if how is mapping %}
            {% set names = [] if [] in found else [how] %}
        {% elif how is string %}
            {% set in_any_case = [] %}
            {% for name in names if name.lower() == how.lower() %}
                {% do in_any_case.append(name) %}
            {% endfor %}
            {% set names = names | select('eq', how) | list or in_any_case or names %}
        {% elif column in spec.get('extra', []) %}
            {% set names = names[:1] %}
        {% endif %}
        {% do candidates.update({column: names}) %}
    {% endfor %}
    {{ return(candidates) }}
{% endmacro %}


{#- The one candidate of each column, the columns that were expected and have none, and whether it can be read. -#}
{% macro choose_columns(role, mapping, available) %}
    {% set spec, mapped = lanewatch.input_roles()[role], mapping.get('columns') or {} %}
    {% set chosen, missing = {}, [] %}
    {% for column, names in lanewatch.column_candidates(role, mapping, available).items() %}
        {% if names | length > 1 %}
            {% set key = 'columns.' ~ column if column in spec.columns else 'slices.' ~ column.partition(':')[2] %}
            {% do lanewatch.refuse('inputs.' ~ role ~ '.' ~ key, "must choose between '" ~ names | join("' and '") ~ "'") %}
        {% elif names %}
            {% do chosen.update({column: names[0]}) %}
        {% elif column in spec.required
            or mapped.get(column, spec.columns.get(column) and column not in spec.get('extra', [])) %}
            {% do missing.append(column) %}
        {% endif %}
    {% endfor %}
    {{ return({'chosen': chosen, 'missing': missing, 'is_complete': not spec.required | select('in', missing) | list}) }}
{% endmacro %}
