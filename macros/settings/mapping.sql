{#- A role's mapping: the user's over the preset's over the defaults. None if it is not configured. -#}
{% macro role_mapping(role) %}
    {{ return(lanewatch.mapping_over(role, lanewatch.preset_variants(role)[0] or {})) }}
{% endmacro %}


{% macro mapping_over(role, preset) %}
    {% set roles = lanewatch.input_roles() %}
    {% set inputs = lanewatch.setting('inputs') %}
    {% do lanewatch.require_keys('inputs', inputs, roles | list) %}
    {% set written = inputs.get(role, {}) %}
    {% if written is none or not (written or preset) %}
        {{ return(none) }}
    {% endif %}

    {% set name = 'inputs.' ~ role %}
    {% set places = ['table', 'query'] + ([] if lanewatch.is_standalone() else ['source', 'ref']) %}
    {% set options = ['store', 'where', 'columns', 'values', 'optional'] + (['latest_attempt'] if role == 'extractions' else []) %}
    {% do options.append('slices') if roles[role].get('is_sliced') %}
    {% do lanewatch.require_keys(name, written, options + places) %}
    {% for flag in ['latest_attempt', 'optional'] if written.get(flag, false) is not boolean %}
        {% do lanewatch.refuse(name ~ '.' ~ flag, 'must be true or false') %}
    {% endfor %}
    {% set chosen = places | select('in', written) | list %}
    {% if chosen | length > 1 or not (chosen or preset) %}
        {% do lanewatch.refuse(name, 'must have exactly one of: ' ~ places | join(', ')) %}
    {% endif %}

    {% set mapping = dict(preset, **written) %}
    {% for place in ['table', 'query'] if chosen and place not in chosen %}
        {% do mapping.pop(place, none) %}
    {% endfor %}
    {% if chosen and chosen != ['table'] %}
        {% do mapping.pop('needs', none) %}
    {% endif %}

    {% set columns = written.get('columns') or {} %}
    {% do lanewatch.require_keys(name ~ '.columns', columns, roles[role].columns | list) %}
    {% for part in ['columns', 'slices'] if written.get(part) %}
        {% if written[part] is not mapping %}
            {% do lanewatch.refuse(name ~ '.' ~ part, 'must be a mapping of names to columns') %}
        {% endif %}
        {% for column, how in written[part].items() if not (how is none or how is string) %}
            {% if how is not mapping or how.get('sql') is not string %}
                {% do lanewatch.refuse(
                    [name, part, column] | join('.'), 'must be a column name in quotes, or {sql: ..., needs: [...]}'
                ) %}
            {% endif %}
        {% endfor %}
    {% endfor %}

    {% set asked = lanewatch.setting('slices') if roles[role].get('is_sliced') else [] %}
    {% set slices = dict(zip(asked, asked)) %}
    {% do slices.update(preset.get('slices', {})) %}
    {% do slices.update(written.get('slices') or {}) %}

    {% set values = {} %}
    {% set written_values = written.get('values') or {} %}
    {% do lanewatch.require_keys(name ~ '.values', written_values, roles[role]['values'] | list) %}
    {% for column, defaults in roles[role]['values'].items() %}
        {% set meanings = written_values.get(column, {}) %}
        {% do lanewatch.require_keys(name ~ '.values.' ~ column, meanings, defaults | list) %}
        {% do values.update({
            column: dict(dict(defaults, **preset.get('values', {}).get(column, {})), **meanings)
        }) %}
    {% endfor %}

    {% do mapping.update({'columns': dict(preset.get('columns', {}), **columns), 'values': values, 'slices': slices}) %}
    {#- A preset knows what its program writes in each column, so its names need no more evidence. -#}
    {% set is_rewritten = 'query' in written or columns.keys() | select('in', lanewatch.name_form().recognised) | list %}
    {% do mapping.update({'is_preset': true}) if preset and not is_rewritten %}
    {{ return(mapping) }}
{% endmacro %}


{#- The store that a mapping reads. A project's only store needs no naming. -#}
{% macro store_name(mapping) %}
    {% set stores = lanewatch.setting('stores') %}
    {{ return(mapping.get('store') or (stores | first if stores | length == 1 else none)) }}
{% endmacro %}


{% macro require_store(name, store) %}
    {% set stores = lanewatch.setting('stores') | list %}
    {% if store not in stores %}
        {% do lanewatch.refuse(name, 'is "' ~ store ~ '", but lanewatch_stores has: ' ~ (stores | join(', ') or 'none')) %}
    {% endif %}
{% endmacro %}


{#- All that the Python loader needs to know, checked. -#}
{% macro loader_settings() %}
    {% if not lanewatch.is_standalone() %}
        {% for name in ['stores', 'mirror_days'] if lanewatch.setting(name) %}
            {% do lanewatch.refuse(name, 'is read only with lanewatch_mode: standalone') %}
        {% endfor %}
        {{ return({}) }}
    {% elif lanewatch.setting('late_days') is not none %}
        {% do lanewatch.refuse('late_days', 'is only for a warehouse. The mirror knows which rows are new') %}
    {% endif %}
    {% if lanewatch.is_demo() and var('lanewatch_stores', none) is not none %}
        {% do lanewatch.refuse(
            'stores', 'cannot be set in the checkout, which builds only the synthetic demo.'
            ~ ' Make a project for your store with `lanewatch init`'
        ) %}
    {% endif %}

    {% set stores = {} %}
    {% for name, store in lanewatch.setting('stores').items() %}
        {% do lanewatch.require_keys('stores.' ~ name, store, ['path', 'optional']) %}
        {% if store.get('path') is not string or store.get('optional', false) is not boolean %}
            {% do lanewatch.refuse('stores.' ~ name, 'needs a `path`, and `optional` is true or false') %}
        {% endif %}
        {% do stores.update({name: {'path': store.path, 'optional': store.get('optional', false)}}) %}
    {% endfor %}

    {% set inputs = {} %}
    {% for role in lanewatch.input_roles() %}
        {% set mapping = lanewatch.role_mapping(role) %}
        {% if mapping %}
            {% set store = lanewatch.store_name(mapping) %}
            {% do lanewatch.require_store('inputs.' ~ role ~ '.store', store) %}
            {% set fallbacks = [] %}
            {% for variant in lanewatch.preset_variants(role)[1:] %}
                {% do fallbacks.append(lanewatch.mapping_over(role, variant or {})) %}
            {% endfor %}
            {% do inputs.update({role: dict(mapping, store=store, fallbacks=fallbacks)}) %}
        {% endif %}
    {% endfor %}

    {{ return({
        'is_demo': lanewatch.is_demo(),
        'raw_schema': graph.sources['source.lanewatch.lanewatch_raw.events'].schema if execute else none,
        'stores': stores,
        'inputs': inputs,
        'traces': dict(lanewatch.trace_settings(), slices=lanewatch.slice_names()),
        'mirror_days': lanewatch.mirror_days(),
        'labelled_sources': lanewatch.labelled_sources(),
        'compare_from': none if flags.FULL_REFRESH else lanewatch.first_judged_day(),
        'registries': lanewatch.registry_files(),
        'scan': lanewatch.scan_settings(),
        'times': {
            'sql': lanewatch.parse_time('"at"'),
            'time_zone': lanewatch.setting('time_zone'),
            'date_order': lanewatch.setting('date_order'),
            'time_format': lanewatch.setting('time_format'),
        },
    }) }}
{% endmacro %}
