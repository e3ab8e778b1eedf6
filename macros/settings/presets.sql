{#-
    A preset is the macro `<name>_preset` in macros/presets/<name>.sql, with `_` for each `-` of its
    name. It is found by that ending, so there is no list to keep. docs/presets.md describes its parts.
-#}
{% macro preset_names() %}
    {% set names = [] %}
    {% for macro_name in lanewatch if macro_name.endswith('_preset') %}
        {% do names.append(macro_name.removesuffix('_preset') | replace('_', '-')) %}
    {% endfor %}
    {{ return(names | sort) }}
{% endmacro %}


{#- `engine` is the warehouse's, or none for the store's own. `prefix` goes before a table's name. -#}
{% macro preset_named(name, engine=none, prefix='') %}
    {{ return(lanewatch[name | replace('-', '_') ~ '_preset'](engine, prefix)) }}
{% endmacro %}


{#- One part of the preset that the project chose. It is empty if there is none. -#}
{% macro preset_part(part) %}
    {% set name = lanewatch.setting('preset') %}
    {% if not name %}
        {{ return({}) }}
    {% elif lanewatch.is_standalone() %}
        {{ return(lanewatch.preset_named(name).get(part, {})) }}
    {% endif %}

    {% set engines = lanewatch.preset_named(name).get('engines', [target.type]) %}
    {% if target.type not in engines %}
        {% do lanewatch.refuse(
            'preset', 'is ' ~ name ~ ', which cannot be read in place on ' ~ target.type
            ~ '. Give its store to `lanewatch init`, or write lanewatch_inputs'
        ) %}
    {% endif %}
    {{ return(lanewatch.preset_named(name, target.type, lanewatch.preset_schema() ~ '.').get(part, {})) }}
{% endmacro %}


{#- The schema of a warehouse that holds the preset's tables. -#}
{% macro preset_schema() %}
    {% set usual = lanewatch.preset_named(lanewatch.setting('preset')).get('schemas', {}) %}
    {{ return(lanewatch.setting('preset_schema') or usual.get(target.type, target.schema)) }}
{% endmacro %}


{#-
    The preset's mappings of a role, best first: a schema changes between versions, so a role can have
    several, and the first whose `needs` the store meets is read. None stands for leaving the role out.
-#}
{% macro preset_variants(role) %}
    {% set written = lanewatch.preset_part('inputs').get(role) or [none] %}
    {% set variants = [written] if written is mapping else written %}
    {% if not lanewatch.is_standalone() %}
        {{ return(lanewatch.variants_in_place(variants)) }}
    {% endif %}

    {% set stores = lanewatch.preset_part('stores') %}
    {% set usable = [] %}
    {% for variant in variants %}
        {% set is_optional = variant and stores[variant.store].get('optional') %}
        {% set is_redirected = (lanewatch.setting('inputs').get(role) or {}).get('store') %}
        {% if not is_optional or is_redirected or variant.store in lanewatch.setting('stores') %}
            {% if not usable or not variant or variant.store == usable[0].store %}
                {% do usable.append(variant) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {{ return(usable or [none]) }}
{% endmacro %}


{#- In a warehouse the tables are at hand, so only the variant that fits is left. -#}
{% macro variants_in_place(variants) %}
    {% set found = {} %}
    {% for variant in variants %}
        {% set unmet = [] %}
        {% for need in (variant or {}).get('needs', []) if execute and not unmet %}
            {% set table, _, column = need.rpartition('.') %}
            {% set table = table or variant.table %}
            {% if table not in found %}
                {% set relation = lanewatch.mapped_relation(none, {'table': lanewatch.preset_schema() ~ '.' ~ table}) %}
                {% do found.update({
                    table: adapter.get_columns_in_relation(relation) | map(attribute='name') | map('lower') | list
                }) %}
            {% endif %}
            {% if column not in found[table] %}
                {% do unmet.append(need) %}
            {% endif %}
        {% endfor %}
        {% if loop.last or not unmet %}
            {% set is_table = variant and 'table' in variant %}
            {{ return([dict(variant, table=lanewatch.preset_schema() ~ '.' ~ variant.table) if is_table else variant]) }}
        {% endif %}
    {% endfor %}
{% endmacro %}
