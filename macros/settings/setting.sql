{#- True in the checkout itself. In every macro, `project_name` is that of the root project. -#}
{% macro is_demo() %}
    {{ return(project_name == 'lanewatch') }}
{% endmacro %}


{% macro is_standalone() %}
    {{ return(lanewatch.setting('mode') == 'standalone') }}
{% endmacro %}


{% macro refuse(name, problem) %}
    {% do exceptions.raise_compiler_error(
        'lanewatch_' ~ name ~ ' ' ~ problem ~ '. Mend it under `vars` in dbt_project.yml, or in --vars.'
    ) %}
{% endmacro %}


{#-
    The checked value of the var `lanewatch_<name>`.

    `lanewatch audit` hands its clock to the dbt that it starts in the environment. That is not read
    while dbt parses, so a new clock needs no new parse, as it would in --vars.
-#}
{% macro setting(name) %}
    {% set spec = lanewatch.setting_specs()[name] %}
    {% set audits_own = name == 'as_of' and execute and env_var('LANEWATCH_INTERNAL_CLOCK', '') %}
    {% set value = audits_own or var('lanewatch_' ~ name, none) %}
    {% if value is none %}
        {% set demo = lanewatch.demo_settings() if lanewatch.is_demo() else {} %}
        {{ return(demo.get(name, spec['default'])) }}
    {% endif %}

    {% set wanted = lanewatch.unmet_need(spec, value) %}
    {% if wanted %}
        {% do lanewatch.refuse(name, 'is "' ~ value ~ '", but must be ' ~ wanted) %}
    {% endif %}
    {{ return(
        value | int if spec.takes == 'whole' else value | float if spec.takes == 'number' else value
    ) }}
{% endmacro %}


{#- What the value should have been, in words, or none if it is fine. -#}
{% macro unmet_need(spec, value) %}
    {% if spec.takes in ('whole', 'number') %}
        {% set pattern = '[0-9]+' if spec.takes == 'whole' else '[0-9]+([.][0-9]+)?' %}
        {% set low, high = spec.range %}
        {% if not (modules.re.fullmatch(pattern, value | string) and low <= value | float <= high) %}
            {% set noun = 'a whole number' if spec.takes == 'whole' else 'a number' %}
            {{ return(noun ~ ' from ' ~ low ~ ' to ' ~ high) }}
        {% endif %}
    {% elif spec.takes == 'choice' and value not in spec.choices %}
        {{ return(spec.choices | join(' or ')) }}
    {% elif spec.takes == 'preset' %}
        {% for name in (value if value is sequence and value is not string else [value]) | map('string') %}
            {% if '_' in name or name | replace('-', '_') ~ '_preset' not in lanewatch %}
                {{ return('among ' ~ lanewatch.preset_names() | join(', ')) }}
            {% endif %}
        {% endfor %}
    {% elif spec.takes == 'name' and not (value is string and modules.re.fullmatch('[A-Za-z_][\\w.]*', value)) %}
        {{ return('a name of letters, digits and underscores') }}
    {% elif spec.takes == 'mapping' and value is not mapping %}
        {{ return('a mapping of names to values') }}
    {% elif spec.takes == 'names' and (value is string or value is not iterable) %}
        {{ return('a list of seed names, or a mapping from them to your own') }}
    {% elif spec.takes == 'columns'
        and (value is string or value is mapping or value is not sequence or value | select('string') | select | list != value) %}
        {{ return('a list of column names, such as [workspace]') }}
    {% elif spec.takes == 'url'
        and not modules.re.fullmatch('(?i:https?)://[^\\s/?#{}@\\\\]+[/?#](?=.*[{](turn|trace)_id[}])\\S*', value | string) %}
        {{ return('an http or https address with no password, and {turn_id} or {trace_id} after its host') }}
    {% elif spec.takes == 'zone' and value not in modules.pytz.all_timezones %}
        {{ return('an IANA time zone, such as Europe/Paris') }}
    {% elif spec.takes == 'time_format' and not lanewatch.is_standalone() %}
        {{ return('left out in a warehouse: map the column to sql that gives a time') }}
    {% elif spec.takes == 'time_format' and not modules.re.search('%-?[YyGcx]', value | string) %}
        {{ return("a strptime format with a year, such as '%d.%m.%Y %H:%M'") }}
    {% elif spec.takes == 'time' and lanewatch.to_datetime(value) is none %}
        {{ return('a real date or time, such as 2026-08-30 or 2026-08-30T12:00:00Z') }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{#- Refuses a part of a var that is no mapping, or has a key that would be silently ignored. -#}
{% macro require_keys(name, value, allowed) %}
    {% if value is not mapping %}
        {% do lanewatch.refuse(name, 'must be a mapping with keys among: ' ~ allowed | join(', ')) %}
    {% endif %}
    {% for key in value if key not in allowed %}
        {% do lanewatch.refuse(name, 'has the unknown key "' ~ key ~ '". It takes: ' ~ allowed | join(', ')) %}
    {% endfor %}
{% endmacro %}


{#- A part of a var that is one name or a list of them, as a list. -#}
{% macro as_names(value, name, problem) %}
    {% set listed = [value] if value is string else value %}
    {% if listed is not sequence or listed is mapping or listed | reject('string') | list %}
        {% do lanewatch.refuse(name, problem) %}
    {% endif %}
    {{ return(listed) }}
{% endmacro %}


{#- The file of each kind of registry that the project has. -#}
{% macro registry_files() %}
    {% set written = lanewatch.setting('registries') %}
    {% do lanewatch.require_keys('registries', written, ['lanes', 'stacks', 'processes']) %}
    {% for kind, path in written.items() if not (path is none or path is string) %}
        {% do lanewatch.refuse('registries.' ~ kind, 'must be the path of a file') %}
    {% endfor %}
    {{ return(dict(written.items() | selectattr(1))) }}
{% endmacro %}


{#- Each seed in `lanewatch_seeds`, with the project's name for it. None if that var is not set. -#}
{% macro supplied_seeds() %}
    {% set written = lanewatch.setting('seeds') %}
    {% if written is none %}
        {{ return(none) }}
    {% endif %}
    {% set known = lanewatch.seed_columns() | list %}
    {% for name in written if name not in known %}
        {% do lanewatch.refuse('seeds', 'names "' ~ name ~ '", which is none of: ' ~ known | join(', ')) %}
    {% endfor %}
    {% if written is mapping and written.values() | reject('string') | list %}
        {% do lanewatch.refuse('seeds', 'must give each seed the name that it has in your project') %}
    {% endif %}
    {{ return(written if written is mapping else dict(zip(written, written))) }}
{% endmacro %}
