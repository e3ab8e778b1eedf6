{#- A row's slices travel in one text column, `slices`: a JSON object of names and values, or NULL. -#}

{#- The names that the user or the preset gave, in order. -#}
{% macro slice_names() %}
    {% set names = lanewatch.setting('slices') + lanewatch.preset_part('slices') | list %}
    {% set preset = lanewatch.preset_part('inputs') %}
    {% for role, spec in lanewatch.input_roles().items() if spec.get('is_sliced') %}
        {% set variants = preset.get(role) or [] %}
        {% for mapping in ([variants] if variants is mapping else variants) + [lanewatch.setting('inputs').get(role)] %}
            {% do names.extend(mapping.get('slices') or {}) if mapping is mapping %}
        {% endfor %}
    {% endfor %}
    {{ return(names | unique(case_sensitive=true) | sort) }}
{% endmacro %}


{#- The column `slices` of `lanewatch.input(role)`. -#}
{% macro slices_of(input) %}
    {{ return(input.get('slices') or lanewatch.null_as('text')) }}
{% endmacro %}


{#- An aggregate: each slice that any of the rows has. A turn may state one on a single event. -#}
{% macro merged_slices(slices) %}
    {% set values = {} %}
    {% for name in lanewatch.slice_names() %}
        {% do values.update({name: 'max(' ~ lanewatch.slice_value(slices, name) ~ ')'}) %}
    {% endfor %}
    {{ return(lanewatch.slices_from(values)) }}
{% endmacro %}


{#- Gathers the slices among the columns of an input that is read in place. -#}
{% macro slice_in_place(input) %}
    {% set form = lanewatch.slice_form() %}
    {% set values = {} %}
    {% for name in input.columns | list if name.startswith(form.prefix) %}
        {% set text = 'trim(' ~ lanewatch.column_text(input.columns.pop(name)) ~ ')' %}
        {% set value -%}
            case
                when length({{ text }}) <= {{ form.max_length }} and {{ lanewatch.matches(text, form.pattern) }}
                    then {{ lanewatch.without_secret(text) }}
                when {{ text }} <> '' then '{{ form.otherwise }}'
            end
        {%- endset %}
        {% do values.update({name.removeprefix(form.prefix): value}) %}
    {% endfor %}
    {% do input.update({'slices': lanewatch.slices_from(values)}) %}
{% endmacro %}
