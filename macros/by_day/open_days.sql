{#- The place in a model for the condition on the events that are summed anew. -#}
{% macro in_open_days() %}
    {{ return('true /* open days */') }}
{% endmacro %}


{#-
    The days whose sums may differ between two bases, as sorted pairs of a first and a last day, or
    none if that may be any. They are the days with new rows, and those that a moment has crossed.
-#}
{% macro open_spans(old, new) %}
    {% if old.recipe != new.recipe %}
        {{ return(none) }}
    {% endif %}
    {% set spans = [] %}
    {% for was, is_now in zip(old.moments, new.moments) if was != is_now %}
        {% do spans.append([was[:10], is_now[:10]] | sort) %}
    {% endfor %}

    {% if lanewatch.is_standalone() %}
        {% for (day,) in run_query(
            'select distinct day from ' ~ lanewatch.mirror_changes() ~ ' where change > ' ~ old.change
        ) %}
            {% if day is none %}
                {{ return(none) }}
            {% endif %}
            {% do spans.append([day | string, day | string]) %}
        {% endfor %}
    {% else %}
        {% do spans.append([lanewatch.days_after(old.read_at[:10], -lanewatch.setting('late_days')), none]) %}
        {% set before, first_day = old.get('counts', {}), lanewatch.first_judged_day() %}
        {% for day in dict(before, **new.counts) if day >= first_day and before.get(day) != new.counts.get(day) %}
            {% do spans.append([day, day]) %}
        {% endfor %}
    {% endif %}
    {{ return(lanewatch.merged_spans(spans)) }}
{% endmacro %}


{#- A span with no last day has no end. -#}
{% macro merged_spans(spans) %}
    {% set merged = [] %}
    {% for first, last in spans | sort(attribute='0') %}
        {% if not merged or (merged[-1][1] and merged[-1][1] < lanewatch.days_after(first, -1)) %}
            {% do merged.append([first, last]) %}
        {% elif merged[-1][1] and (not last or last > merged[-1][1]) %}
            {% do merged.append([merged.pop()[0], last]) %}
        {% endif %}
    {% endfor %}
    {{ return(merged) }}
{% endmacro %}


{% macro days_after(day, days) %}
    {{ return((modules.datetime.date.fromisoformat(day) + modules.datetime.timedelta(days=days)) | string) }}
{% endmacro %}


{#- Whether a day or a time is absent or lies in the spans, each made `margin` days wider. -#}
{% macro in_spans(column, spans, margin=0) %}
    {% set tests = [column ~ ' is null'] %}
    {% for first, last in spans %}
        {% set start = "{} >= timestamp '{}'".format(column, lanewatch.days_after(first, -margin)) %}
        {% do tests.append(
            "({} and {} < timestamp '{}')".format(start, column, lanewatch.days_after(last, 1 + margin))
            if last else start
        ) %}
    {% endfor %}
    {{ return('(' ~ tests | join(' or ') ~ ')') }}
{% endmacro %}


{#- The store's own column prunes partitions. It may be in another zone, hence the margin. -#}
{% macro events_in_spans(spans) %}
    {% set exactly = lanewatch.in_spans('occurred_at', spans) %}
    {{ return(
        exactly if lanewatch.is_standalone()
        else lanewatch.in_spans('partition_at', spans, margin=1) ~ ' and ' ~ exactly
    ) }}
{% endmacro %}
