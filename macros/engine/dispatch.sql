{#-
    All the SQL that differs by engine. Each macro has one version per engine, in the file of that
    engine's name. None may abort a query on bad data: what cannot be read becomes NULL.
-#}

{#- Before a build: refuses a session that would give wrong results, or gives SQL to set it up. -#}
{% macro prepare_engine() %}
    {{ return(adapter.dispatch('prepare_engine', 'lanewatch')() | trim) }}
{% endmacro %}

{#- The `name` and `dtype` of each column of a relation, or none if it does not exist. -#}
{% macro relation_columns(relation) %}
    {{ return(adapter.dispatch('relation_columns', 'lanewatch')(relation)) }}
{% endmacro %}

{#- The same for a query, of which no row is read. -#}
{% macro query_columns(query) %}
    {{ return(adapter.dispatch('query_columns', 'lanewatch')('select * from (' ~ query ~ '\n) as shape limit 0')) }}
{% endmacro %}

{#- In a materialization: puts the rows of `query` in place of those that meet `condition`. -#}
{% macro replace_rows(relation, condition, query) %}
    {{ return(adapter.dispatch('replace_rows', 'lanewatch')(relation, condition, query)) }}
{% endmacro %}

{#- The relation with more columns, each computed once a row however often it is used. -#}
{% macro with_columns(relation, expressions) %}
    {% set columns = [] %}
    {% for name, sql in expressions.items() %}
        {% do columns.append(sql ~ ' as ' ~ name) %}
    {% endfor %}
    {% set query = adapter.dispatch('with_columns', 'lanewatch')(relation, columns | join(', ')) %}
    {{ return('(' ~ query ~ ') as store_rows' if columns else relation) }}
{% endmacro %}

{#- A string literal that stays text, whatever it holds. Plain words skip the slow dispatch. -#}
{% macro literal(text) %}
    {% if modules.re.fullmatch('[-A-Za-z0-9_ .,:/()*%=]*', text | string) %}
        {{ return("'" ~ text ~ "'") }}
    {% endif %}
    {{ return(adapter.dispatch('literal', 'lanewatch')(text | string)) }}
{% endmacro %}

{#- Whether a regular expression is found in the text. -#}
{% macro matches(text, pattern) %}
    {{ return(adapter.dispatch('matches', 'lanewatch')(text, pattern) | trim) }}
{% endmacro %}

{#- The nth group of the first match. Only for text that is known to match. -#}
{% macro match_group(text, pattern, n) %}
    {{ return(adapter.dispatch('match_group', 'lanewatch')(text, pattern, n) | trim) }}
{% endmacro %}

{#- The text with each match replaced by plain `replacement`. -#}
{% macro replace_matches(text, pattern, replacement) %}
    {{ return(adapter.dispatch('replace_matches', 'lanewatch')(
        text, lanewatch.literal(pattern), lanewatch.literal(replacement)
    ) | trim) }}
{% endmacro %}

{#- The text with its accents composed (NFC), where the engine can do that. -#}
{% macro compose(text) %}
    {{ return(adapter.dispatch('compose', 'lanewatch')(text) | trim) }}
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

{#- A column of any type as text that sorts by its bytes. Lists and structs become JSON. -#}
{% macro to_text(expression, data_type='') %}
    {{ return(adapter.dispatch('to_text', 'lanewatch')(expression, data_type) | trim) }}
{% endmacro %}

{#- A column of an input, parsed into whatever the next three macros take. -#}
{% macro try_json(column) %}
    {{ return(adapter.dispatch('try_json', 'lanewatch')(column) | trim) }}
{% endmacro %}

{% macro is_json_object(json) %}
    {{ return(adapter.dispatch('is_json_object', 'lanewatch')(json) | trim) }}
{% endmacro %}

{#- The scalar under a top-level key, as text. -#}
{% macro json_scalar(json, key) %}
    {{ return(adapter.dispatch('json_scalar', 'lanewatch')(json, key) | trim) }}
{% endmacro %}

{#- The column `slices`, from each name and the SQL of its text. A NULL is left out. -#}
{% macro slices_from(values) %}
    {% set pairs = [] %}
    {% for name, text in values.items() %}
        {% do pairs.extend([lanewatch.literal(name), text]) %}
    {% endfor %}
    {% set object = pairs and adapter.dispatch('json_of_pairs', 'lanewatch')(pairs | join(', ')) | trim %}
    {{ return('nullif(' ~ object ~ ", '{}')" if pairs else lanewatch.null_as('text')) }}
{% endmacro %}

{#- The value of one slice in such a column. -#}
{% macro slice_value(slices, name) %}
    {{ return(adapter.dispatch('slice_value', 'lanewatch')(slices, name) | trim) }}
{% endmacro %}

{#- An array of names or of objects, as JSON text that holds a name or a null for each element. -#}
{% macro json_names_only(json) %}
    {{ return(adapter.dispatch('json_names_only', 'lanewatch')(json) | trim) }}
{% endmacro %}

{#-
    A query over `relation`, whose column `lanes_json` holds such text. It gives lanes_json, lane and
    is_malformed for each element, and one row with no lane for an empty array (not malformed) or
    for text that is no array (malformed).
-#}
{% macro json_lane_names(relation) %}
    {{ return(adapter.dispatch('json_lane_names', 'lanewatch')(relation)) }}
{% endmacro %}

{#- An aggregate: the distinct values, sorted and joined by commas. NULL if there are none. -#}
{% macro sorted_names(text) %}
    {{ return(adapter.dispatch('sorted_names', 'lanewatch')(text) | trim) }}
{% endmacro %}
