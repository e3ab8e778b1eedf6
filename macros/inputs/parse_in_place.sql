{#-
    What the loader does to a store, done to an input that is read in place: JSON is cut down to the
    keys and names that are needed, and names are checked. Times in text are parsed here too, so
    that it happens once a row.
-#}
{% macro parse_in_place(input, role, mapping) %}
    {% set columns = input.columns %}
    {% set forms = lanewatch.column_forms() %}
    {% set parsed, picked, checked, evident = {}, {}, {}, {} %}

    {% for name, column in columns.items() if name in forms.time %}
        {% if column.type not in ('local', 'instant') %}
            {% do parsed.update({'lanewatch_' ~ name: lanewatch.time_of(input, name)}) %}
            {% do column.update({'parsed_time': 'lanewatch_' ~ name}) %}
        {% endif %}
    {% endfor %}

    {% for name in ['meta', 'lanes'] if name in columns %}
        {% set text = lanewatch.raw_text(input, name) %}
        {% set json = 'lanewatch_json' %}
        {% do parsed.update({json: lanewatch.try_json(columns[name])}) %}
        {% if name == 'meta' %}
            {% for key in lanewatch.meta_keys() %}
                {% do picked.update({'lanewatch_meta_' ~ key: lanewatch.json_scalar(json, key)}) %}
                {% do columns.update({'meta_' ~ key: {'sql': 'lanewatch_meta_' ~ key, 'type': 'text'}}) %}
            {% endfor %}
            {% do picked.update({'lanewatch_is_torn':
                'case when ' ~ columns.meta.sql ~ ' is null or ' ~ lanewatch.is_json_object(json)
                ~ ' then false else not ' ~ lanewatch.matches(text, '^\\s*(null\\s*)?$') ~ ' end'
            }) %}
            {% do input.flags.update({'meta_is_torn': 'lanewatch_is_torn'}) %}
        {% else %}
            {% do picked.update({'lanewatch_lanes':
                'coalesce(' ~ lanewatch.json_names_only(json) ~ ', case when ' ~ text ~ " = '' then '' when not "
                ~ lanewatch.matches(text, '^\\s*null\\s*$') ~ ' then ' ~ lanewatch.garbled() ~ ' end)'
            }) %}
            {% do columns.update({'lanes': {'sql': 'lanewatch_lanes', 'type': 'text'}}) %}
        {% endif %}
    {% endfor %}

    {% for name in forms.id if name in columns and columns[name].type != 'integer' %}
        {% do checked.update({'lanewatch_id_' ~ name: lanewatch.without_secret(lanewatch.raw_text(input, name))}) %}
        {% do columns.update({name: {'sql': 'lanewatch_id_' ~ name, 'type': 'text'}}) %}
    {% endfor %}

    {% set form = lanewatch.name_form() %}
    {% set is_doubted = role in form.occasions and not mapping.get('is_preset') %}
    {% do input.update({'recognised': form.recognised | select('in', columns) | list if is_doubted else []}) %}
    {% for name in forms.name if name in columns %}
        {% set kept = 'lanewatch_name_' ~ name %}
        {% do checked.update({kept: lanewatch.checked_name(
            lanewatch.raw_text(input, name),
            is_declarable=name in ['lane', 'source', 'stack', 'meta_stack'],
            may_be_hash=name == 'version' or name not in input.recognised
        )}) %}
        {% do columns.update({name: {'sql': kept, 'type': 'text'}}) %}
        {% if name in input.recognised and lanewatch.earned_names() %}
            {% set is_labelled = [role, name] == ['saves', 'source'] %}
            {% set meanings = [lanewatch.labelled_sources()] if is_labelled else mapping['values'].get(name, {}).values() %}
            {% do evident.update({kept ~ '_shown': lanewatch.evident_name(kept, form.word_in.get(role ~ '.' ~ name, form.word), meanings)}) %}
            {% do columns[name].update({'sql': kept ~ '_shown'}) %}
        {% endif %}
    {% endfor %}

    {% for added in [parsed, picked, checked, evident] %}
        {% do input.update({'relation': lanewatch.with_columns(input.relation, added)}) %}
    {% endfor %}
{% endmacro %}
