{#- The columns of a period that the detector sums over a baseline and over a span. -#}
{% macro period_sums() %}
    {{ return([
        'periods', 'days', 'rests', 'rest_starts', 'trials', 'amount', 'mean_squares', 'step_squares',
        'trial_squares',
    ]) }}
{% endmacro %}


{#- The hour, or another span of `seconds`, of a time in the alert window. Earlier days stay whole. -#}
{% macro recent_hour(time, seconds=3600) -%}
    case
        when {{ time }} > {{ lanewatch.window_start('alert') }}
            then floor({{ lanewatch.epoch_seconds(time) }} / {{ seconds }})
        else 0
    end
{%- endmacro %}


{#- Each way to slice a measure, and its column in audit_lanewatch__measures. -#}
{% macro slice_columns() %}
    {% set columns = {'source': 'source', 'size': 'size_band'} %}
    {% for name in lanewatch.slice_names() if name != 'source' %}
        {% do columns.update({name: 'slice_' ~ loop.index}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{#- What a turn or a save has for the slice that the SQL `name` names, as a fault's slice_value. -#}
{% macro value_of_slice(name, source, slices, size_band='null') -%}
    coalesce(case {{ name }}
        when 'source' then {{ source }}
        {%- for slice in lanewatch.slice_names() %}
        when {{ lanewatch.literal(slice) }} then {{ lanewatch.slice_value(slices, slice) }}
        {%- endfor %}
        when 'size' then {{ size_band }}
    end, 'unknown')
{%- endmacro %}


{#-
    The select list of one measure's rows, which are counts of a day or of a part of one.
    `amount` is the bad trials, or the sum of a size's logarithm, which a heavy tail cannot carry away.
    A column that is not `given` is that of the relation, if it is in `has`. So is the
    measure, if it has no `name`.
-#}
{% macro measure(name, subject, trials, amount, has=[]) -%}
    {%- set given = kwargs -%}
    {{ "'" ~ name ~ "' as measure" if name else 'measure' }},
    install_id,
    {{ subject }} as subject,
    {%- for column in ['stack', 'lane', 'kind', 'source', 'size_band', 'slices', 'version', 'model'] %}
    {{ given.get(column, column if column in has else lanewatch.null_as('text')) }} as {{ column }},
    {%- endfor %}
    {{ given.get('at', 'first_at') }} as first_at,
    {{ given.get('at', 'last_at') }} as last_at,
    {{ trials }} as trials,
    {{ amount }} as amount
{%- endmacro %}


{#- The entropy of a share, in nats. It is 0 at both ends, where the logarithm has no value. -#}
{% macro entropy(share) -%}
    (-({{ share }}) * ln(greatest({{ share }}, 1e-12)) - (1 - {{ share }}) * ln(greatest(1 - {{ share }}, 1e-12)))
{%- endmacro %}


{#- How much likelier two groups of trials are under a share each than under one, as a logarithm. -#}
{% macro likelihood_ratio(trials, share, other_trials, other_share) -%}
    {%- set both = '(' ~ trials ~ ' + ' ~ other_trials ~ ')' -%}
    {%- set pooled = '({} * {} + {} * {}) / {}'.format(trials, share, other_trials, other_share, both) -%}
    (
        {{ both }} * {{ lanewatch.entropy(pooled) }}
        - {{ trials }} * {{ lanewatch.entropy(share) }}
        - {{ other_trials }} * {{ lanewatch.entropy(other_share) }}
    )
{%- endmacro %}


{#- A measure's mean in its `unit`. The nudge makes every engine round an exact half upwards. -#}
{% macro measure_value(mean) -%}
    cast(
        case when unit = 'percent' then 100 * {{ mean }} else least(exp({{ mean }}), 1e15) end + 1e-7
        as decimal(18, 2)
    )
{%- endmacro %}
