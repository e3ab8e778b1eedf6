{#- An ISO date or time as a zoneless UTC datetime, or none. Jinja cannot catch, so it checks first. -#}
{% macro to_datetime(value) %}
    {% set datetime = modules.datetime %}
    {% set text = value | string %}
    {% set found = modules.re.fullmatch(
        '([12][0-9]{3})-(0[1-9]|1[0-2])-([0-3][0-9])'
        ~ '([T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?(Z|[+-][01][0-9](:?[0-5][0-9])?)?)?',
        text
    ) %}
    {% if not found %}
        {{ return(none) }}
    {% endif %}
    {% set year, month, day = found.groups()[:3] | map('int') %}
    {% if (datetime.date(year, month, 1) + datetime.timedelta(days=day - 1)).month != month %}
        {{ return(none) }}
    {% endif %}
    {% set moment = datetime.datetime.fromisoformat(text) %}
    {{ return(moment.replace(tzinfo=none) - (moment.utcoffset() or datetime.timedelta())) }}
{% endmacro %}


{#- The one clock, or a moment before it, as a literal so that engines can prune partitions. -#}
{% macro as_of(days=0, hours=0, minutes=0) %}
    {% set moment = lanewatch.to_datetime(lanewatch.setting('as_of') or run_started_at) %}
    {% set back = modules.datetime.timedelta(days=days, hours=hours, minutes=minutes) %}
    {{ return("timestamp '" ~ (moment - back).isoformat(' ') ~ "' " ~ lanewatch.clock_mark()) }}
{% endmacro %}


{#- It tells the clock's moments from other times in compiled SQL. -#}
{% macro clock_mark() %}
    {{ return('/* clock */') }}
{% endmacro %}


{#- The excluded start of the `liveness`, `stack`, `usage` or `alert` window. -#}
{% macro window_start(window) %}
    {{ return(lanewatch.as_of(days=lanewatch.setting(window ~ '_days'))) }}
{% endmacro %}


{#- Incidents, and the turns and saves behind them, are kept back to this moment. -#}
{% macro evidence_start() %}
    {{ return(lanewatch.as_of(days=180)) }}
{% endmacro %}


{#- What happened after this moment may still be in flight. -#}
{% macro settled_at() %}
    {{ return(lanewatch.as_of(minutes=lanewatch.setting('turn_grace_minutes'))) }}
{% endmacro %}


{#- The length of the longest window. -#}
{% macro judged_days() %}
    {{ return([lanewatch.use_days(), lanewatch.setting('liveness_days'), lanewatch.setting('stack_days')] | max) }}
{% endmacro %}


{#- The day on which that window starts, as text. -#}
{% macro first_judged_day() %}
    {% set moment = lanewatch.to_datetime(lanewatch.setting('as_of') or run_started_at) %}
    {{ return(lanewatch.days_after(moment.date() | string, -lanewatch.judged_days())) }}
{% endmacro %}


{#- The retention of the mirror. A window that reached past it would miss rows that once were there. -#}
{% macro mirror_days() %}
    {% set days = lanewatch.setting('mirror_days') %}
    {% set least = lanewatch.judged_days() %}
    {% if days and days < least %}
        {% do lanewatch.refuse('mirror_days', 'is ' ~ days ~ ', but the windows reach back ' ~ least ~ ' days') %}
    {% endif %}
    {{ return(days) }}
{% endmacro %}


{#- How far back the sizes of lanes are needed: for `lane_usage`, and for the alarms' baseline. -#}
{% macro use_days() %}
    {{ return([
        lanewatch.setting('usage_days'), lanewatch.setting('baseline_days') + lanewatch.setting('alert_days')
    ] | max) }}
{% endmacro %}
