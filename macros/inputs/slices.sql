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


{#- Gives an input that is read in place those of its slices that the real columns allow. -#}
{% macro slice_in_place(input, slices, real_columns) %}
    {% set form = lanewatch.slice_form() %}
    {% set real, values = {}, {} %}
    {% for column in real_columns %}
        {% do real.update({column.name | trim | lower: column}) %}
    {% endfor %}
    {% for name, how in slices.items() if how %}
        {% set needs = (how.get('needs', []) if how is mapping else [how]) | map('trim') | map('lower') | list %}
        {% if not needs | reject('in', real) | list %}
            {% set text = 'trim(' ~ (
                lanewatch.to_text('(' ~ how.sql ~ ')') if how is mapping
                else lanewatch.to_text(adapter.quote(real[needs[0]].name), real[needs[0]].dtype | lower)
            ) ~ ')' %}
            {% set value -%}
                case
                    when length({{ text }}) <= {{ form.max_length }} and {{ lanewatch.matches(text, form.pattern) }}
                        then {{ lanewatch.without_secret(text) }}
                    when {{ text }} <> '' then '{{ form.otherwise }}'
                end
            {%- endset %}
            {% do values.update({name: value}) %}
            {% do input.present.append(form.prefix ~ name) %}
        {% endif %}
    {% endfor %}
    {% do input.update({'slices': lanewatch.slices_from(values)}) %}
{% endmacro %}
