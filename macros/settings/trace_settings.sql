{#- Which stores hold spans, and how to name what traces hold: the user's over the presets', checked. -#}
{% macro trace_settings() %}
    {% set written = lanewatch.setting('traces') %}
    {% do lanewatch.require_keys('traces', written, ['store', 'stack_attribute', 'lanes']) %}

    {% set attribute = written.get('stack_attribute') %}
    {% if not (attribute is none or attribute is string) %}
        {% do lanewatch.refuse('traces.stack_attribute', 'must be the name of an attribute') %}
    {% endif %}

    {% set groups = written.get('lanes') or {} %}
    {% set wanted = 'must give each lane a list of traced names, as in memory: ["retrieval:user_*"]' %}
    {% if groups is not mapping %}
        {% do lanewatch.refuse('traces.lanes', wanted) %}
    {% endif %}
    {% set lanes = {} %}
    {% for lane, names in groups.items() %}
        {% do lanes.update({lane | string: lanewatch.as_names(names, 'traces.lanes', wanted)}) %}
    {% endfor %}
    {{ return({'stores': lanewatch.span_stores(written), 'stack_attribute': attribute, 'lanes': lanes}) }}
{% endmacro %}


{#- A project's only store needs no naming, unless that store holds the roles of traces as tables. -#}
{% macro span_stores(written) %}
    {% if not lanewatch.is_standalone() %}
        {% for key in ['store', 'stack_attribute'] if key in written %}
            {% do lanewatch.refuse(
                'traces.' ~ key, 'is for spans, which a warehouse cannot read. Write their rows with'
                ~ ' `lanewatch measure`, and map those in lanewatch_inputs'
            ) %}
        {% endfor %}
        {{ return([]) }}
    {% endif %}

    {% set stores = lanewatch.setting('stores') | list %}
    {% set usual = lanewatch.preset_part('traces').get('store') %}
    {% if 'store' not in written and not usual and (not written or lanewatch.role_mapping('trace_turns')) %}
        {{ return([]) }}
    {% endif %}
    {% set named = written.get('store', stores if stores | length == 1 else usual) %}
    {% set names = lanewatch.as_names(named, 'traces.store', 'must name a store of lanewatch_stores, or list several') %}
    {% for name in names %}
        {% do lanewatch.require_store('traces.store', name) %}
    {% endfor %}
    {{ return(names | unique(case_sensitive=true) | list) }}
{% endmacro %}


{% macro has_traces() %}
    {{ return(lanewatch.trace_settings().stores | length > 0 or lanewatch.role_mapping('trace_turns') is not none) }}
{% endmacro %}
