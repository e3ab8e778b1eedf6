{#- Where the traces are and how to name what they hold: the user's over the preset's, checked. -#}
{% macro trace_settings() %}
    {% set written = lanewatch.setting('traces') %}
    {% do lanewatch.require_keys('traces', written, ['store', 'stack_attribute', 'lanes']) %}
    {% set traces = dict(lanewatch.preset_part('traces') or {}, **written) %}
    {% if not traces %}
        {{ return({}) }}
    {% elif not lanewatch.is_standalone() %}
        {% do lanewatch.refuse('traces', 'is read only with lanewatch_mode: standalone, not in a warehouse') %}
    {% elif lanewatch.role_mapping('events') %}
        {% do lanewatch.refuse('traces', 'takes the place of lanewatch_inputs.events, so set only one of them') %}
    {% endif %}

    {% set stores = lanewatch.setting('stores') | list %}
    {% set store = stores[0] if stores | length == 1 and 'store' not in written else traces.get('store') %}
    {% if store not in stores %}
        {% do lanewatch.refuse(
            'traces.store', 'is "' ~ store ~ '", but lanewatch_stores has: ' ~ (stores | join(', ') or 'none')
        ) %}
    {% endif %}
    {% set attribute = traces.get('stack_attribute') %}
    {% if not (attribute is none or attribute is string) %}
        {% do lanewatch.refuse('traces.stack_attribute', 'must be the name of an attribute') %}
    {% endif %}

    {% set groups = traces.get('lanes') or {} %}
    {% set wanted = 'must give each lane a list of traced names, as in memory: ["retrieval:user_*"]' %}
    {% if groups is not mapping %}
        {% do lanewatch.refuse('traces.lanes', wanted) %}
    {% endif %}
    {% set lanes = {} %}
    {% for lane, names in groups.items() %}
        {% set listed = [names] if names is string else names %}
        {% if listed is not sequence or listed is mapping or listed | reject('string') | list %}
            {% do lanewatch.refuse('traces.lanes', wanted) %}
        {% endif %}
        {% do lanes.update({lane | string: listed}) %}
    {% endfor %}
    {{ return({'store': store, 'stack_attribute': attribute, 'lanes': lanes}) }}
{% endmacro %}
