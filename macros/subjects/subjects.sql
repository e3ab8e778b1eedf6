{#-
    What lanewatch can audit. dbt's cost is by the node, so the private models of a subject are disabled
    in a project that gives it no input. Its marts stay, and read the empty `stand_ins`.

    roles: those that feed it. Traces are a log too. model: one that is built exactly when it has input.
    needs: what a rule can need, and cannot have without it.

    The declarations are no such subject: a seed can be filled at any time, and dbt would not parse again.
-#}
{% macro subjects() %}
    {% set traced = ['trace_turns', 'trace_model_calls', 'trace_calls', 'trace_offers', 'trace_aspects', 'trace_matches'] %}
    {{ return({
        'log': {
            'roles': ['events'] + traced,
            'model': 'int_lanewatch__turns',
            'needs': ['log', 'turns', 'sizes', 'states'],
        },
        'traces': {
            'roles': traced,
            'model': 'stg_lanewatch__trace_turns',
            'needs': ['traces', 'trace_coverage'],
        },
        'receipts': {
            'roles': ['receipts'],
            'model': 'stg_lanewatch__receipts',
            'needs': ['receipts', 'receipt_lanes'],
        },
        'memory': {
            'roles': ['saves', 'watermark', 'messages', 'extractions', 'memories', 'memory_writes'],
            'model': 'stg_lanewatch__saves',
            'needs': ['saves', 'memories'],
        },
        'source': {
            'roles': [],
            'model': 'stg_lanewatch__scan_sites',
            'needs': ['scan'],
        },
    }) }}
{% endmacro %}


{#-
    Whether the project asks for a subject, or for one of two, as in `memory or receipts`.
    Only vars decide, since dbt asks as it parses. The demo builds all, for the linter and the examples.
-#}
{% macro has_input(subjects) %}
    {% if lanewatch.is_demo() %}
        {{ return(true) }}
    {% endif %}
    {% set written, of_presets = lanewatch.setting('inputs'), lanewatch.preset_part('inputs') %}
    {% for subject in subjects.split(' or ') %}
        {% for role in lanewatch.subjects()[subject].roles if written.get(role, of_presets.get(role)) is not none %}
            {{ return(true) }}
        {% endfor %}
        {% if subject in ('log', 'traces') and (lanewatch.setting('traces') or lanewatch.preset_part('traces')) %}
            {{ return(true) }}
        {% elif subject == 'source' and (
            lanewatch.scan_settings().get('trees') if lanewatch.is_standalone()
            else (lanewatch.supplied_seeds() or {}).keys() | select('in', ['scan_sites', 'scan_launchers', 'scan_files']) | list
        ) %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{#- dbt disables a test that refers to a disabled model. Unlike `enabled`, that keeps its description without a warning. -#}
{% macro skip_test_without(subject) %}
    {% do builtins.ref('lanewatch', lanewatch.subjects()[subject].model) if not (execute or lanewatch.has_input(subject)) %}
    {{ return('') }}
{% endmacro %}
