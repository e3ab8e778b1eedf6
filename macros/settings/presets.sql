{#-
    A preset is the macro `<name>_preset` in macros/presets/<name>.sql, with `_` for each `-` of its
    name. It is found by that ending, so there is no list to keep. CONTRIBUTING.md describes its parts.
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


{#- The names in `lanewatch_preset`, which is one or a list. -#}
{% macro chosen_presets() %}
    {% set chosen = lanewatch.setting('preset') or [] %}
    {{ return([chosen] if chosen is string else chosen | unique | list) }}
{% endmacro %}


{#- One part of the presets that the project chose, merged. The scan reads no table, and so needs no target. -#}
{% macro preset_part(part) %}
    {% set merged, givers = {}, {} %}
    {% for name in lanewatch.chosen_presets() %}
        {% set own = (lanewatch.preset_named(name) if part == 'scan' else lanewatch.as_read(name)).get(part, {}) %}
        {% for key in own %}
            {% if part == 'inputs' and key in givers %}
                {% do lanewatch.refuse(
                    'preset', 'names ' ~ givers[key] ~ ' and ' ~ name ~ ', which both give the ' ~ key
                    ~ ', so each needs a project of its own'
                ) %}
            {% endif %}
            {% do givers.update({key: name}) %}
        {% endfor %}
        {% do merged.update(own if own is mapping else dict.fromkeys(own)) %}
    {% endfor %}
    {{ return(merged) }}
{% endmacro %}


{#- A preset in the SQL of wherever its tables are read. -#}
{% macro as_read(name) %}
    {% set preset = lanewatch.preset_named(name) %}
    {% if lanewatch.is_standalone() %}
        {{ return(preset) }}
    {% elif target.type not in preset.get('engines', [target.type]) %}
        {% do lanewatch.refuse(
            'preset', 'is ' ~ name ~ ', which cannot be read in place on ' ~ target.type
            ~ '. Give its store to `lanewatch ' ~ ('measure' if 'traces' in preset else 'init') ~ '`, or write lanewatch_inputs'
        ) %}
    {% endif %}
    {{ return(lanewatch.preset_named(name, target.type, lanewatch.preset_schema() ~ '.')) }}
{% endmacro %}


{#- The schema of a warehouse that holds the preset's tables. -#}
{% macro preset_schema() %}
    {% set usual = lanewatch.preset_named(lanewatch.chosen_presets()[0]).get('schemas', {}) %}
    {{ return(lanewatch.setting('preset_schema') or usual.get(target.type, target.schema)) }}
{% endmacro %}


{#- The options of `lanewatch_scan` over those of the presets. Lists add to theirs. -#}
{% macro scan_settings() %}
    {% set options = lanewatch.preset_part('scan') %}
    {% for key, value in lanewatch.setting('scan').items() %}
        {% set is_added = [value, options.get(key)] | select('sequence') | reject('string') | reject('mapping') | list | length == 2 %}
        {% do options.update({key: options[key] + value if is_added else value}) %}
    {% endfor %}
    {{ return(options) }}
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
                    table: lanewatch.columns_of(relation) | map(attribute='name') | map('lower') | list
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
