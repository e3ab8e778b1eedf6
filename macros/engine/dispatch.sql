{#-
    All the SQL that differs by engine. Each macro has one version per engine, in the file of that
    engine's name. None may abort a query on bad data: what cannot be read becomes NULL.
-#}

{#- A string literal that stays text, whatever it holds. Plain words skip the slow dispatch. -#}
{% macro literal(text) %}
    {% if modules.re.fullmatch('[-A-Za-z0-9_ .,:/()*%=]*', text | string) %}
        {{ return("'" ~ text ~ "'") }}
    {% endif %}
    {{ return(adapter.dispatch('literal', 'lanewatch')(text | string)) }}
{% endmacro %}

{#- Whether a regular expression is found in the text. -#}
{% macro matches(text, pattern) %}
    {{ return(adapter.dispatch('matches', 'lanewatch')(text, lanewatch.literal(pattern)) | trim) }}
{% endmacro %}

{#- The nth group of the first match. Only for text that is known to match. -#}
{% macro match_group(text, pattern, n) %}
    {{ return(adapter.dispatch('match_group', 'lanewatch')(text, lanewatch.literal(pattern), n) | trim) }}
{% endmacro %}

{#- Text as a double-precision number. -#}
{% macro try_number(text) %}
    {{ return(adapter.dispatch('try_number', 'lanewatch')(text) | trim) }}
{% endmacro %}

{#- Text as a bigint. 2.0 counts as whole. -#}
{% macro try_integer(text) %}
    {{ return(adapter.dispatch('try_integer', 'lanewatch')(text) | trim) }}
{% endmacro %}

{#- Year-month-day text, with or without a time of day, as a zoneless timestamp. -#}
{% macro try_local_time(text) %}
    {{ return(adapter.dispatch('try_local_time', 'lanewatch')(text) | trim) }}
{% endmacro %}

{#- A zoneless timestamp of the named zone, as one of UTC. -#}
{% macro zone_to_utc(timestamp, zone) %}
    {{ return(adapter.dispatch('zone_to_utc', 'lanewatch')(timestamp, lanewatch.literal(zone)) | trim) }}
{% endmacro %}

{#- A column of the engine's type with a zone, as a zoneless timestamp of UTC. -#}
{% macro instant_to_utc(instant) %}
    {{ return(adapter.dispatch('instant_to_utc', 'lanewatch')(instant) | trim) }}
{% endmacro %}

{% macro from_epoch_micros(micros) %}
    {{ return(adapter.dispatch('from_epoch_micros', 'lanewatch')(micros) | trim) }}
{% endmacro %}

{% macro add_minutes(timestamp, minutes) %}
    {{ return(adapter.dispatch('add_minutes', 'lanewatch')(timestamp, minutes) | trim) }}
{% endmacro %}

{% macro epoch_seconds(timestamp) %}
    {{ return(adapter.dispatch('epoch_seconds', 'lanewatch')(timestamp) | trim) }}
{% endmacro %}

{#- A column of any type as text. Lists and structs become JSON. -#}
{% macro to_text(expression, data_type='') %}
    {{ return(adapter.dispatch('to_text', 'lanewatch')(expression, data_type) | trim) }}
{% endmacro %}

{#- Whether the text is a JSON object. -#}
{% macro is_json_object(text) %}
    {{ return(adapter.dispatch('is_json_object', 'lanewatch')(text) | trim) }}
{% endmacro %}

{#- The scalar under a top-level key of JSON text. -#}
{% macro json_scalar(text, key) %}
    {{ return(adapter.dispatch('json_scalar', 'lanewatch')(text, key) | trim) }}
{% endmacro %}

{#-
    A query over `relation`, whose column `lanes_json` holds arrays of names or of objects. It gives
    lanes_json, lane and is_malformed for each element, and one row with no lane for an empty array
    (not malformed) or for text that is no array (malformed).
-#}
{% macro json_lane_names(relation) %}
    {{ return(adapter.dispatch('json_lane_names', 'lanewatch')(relation)) }}
{% endmacro %}

{#- An aggregate: the distinct values, sorted and joined by commas. NULL if there are none. -#}
{% macro sorted_names(text) %}
    {{ return(adapter.dispatch('sorted_names', 'lanewatch')(text) | trim) }}
{% endmacro %}
