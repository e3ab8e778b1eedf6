{#- The count in each state, for each topic that has a row, and then the inputs and the rules. -#}
{% macro summary_of_states(as_of) %}
    {#- A turn's verdict is about its receipt. -#}
    {% set maps_receipts %}
        exists (
            select 1 from {{ lanewatch.own_relation('source_health') }} as health
            where health.input = 'receipts' and health.status <> 'not_configured'
        )
    {% endset %}
    {% set faults %}
        left join (
            select distinct lane as faulty_lane from {{ lanewatch.own_relation('findings') }}
            where severity <> 'info' and subject <> lane
        ) as faults on lane = faulty_lane
    {% endset %}
    {% set topics = {
        'Lanes': lanewatch.tally(
            'lane_liveness',
            "case when status = 'live' and faulty_lane is not null then 'with a fault' else status end",
            joined=faults
        ),
        'Turns': lanewatch.tally('turn_reconciliation', 'status', where=maps_receipts),
        'Calls': lanewatch.tally('lane_calls', 'delivery'),
        'Saves': lanewatch.tally(
            'capture_outcomes', "case when reason = 'extraction_failed' then reason else outcome end"
        ),
        'Newest': lanewatch.newest_rows(as_of),
        'Rules': lanewatch.tally(
            'rule_status',
            "case when status = 'failed' and severity = 'info' then 'with notes' else status end",
            where='never_configured is null'
        ),
        '': lanewatch.rules_that_do_not_apply(),
    } %}
    {% set lines = [''] %}
    {% for title, text in topics.items() if text %}
        {% do lines.append('  {:<8} {}'.format(title, text)) %}
    {% endfor %}
    {{ return(lines + lanewatch.summary_of_gaps()) }}
{% endmacro %}


{#- What the traces could not show, where that keeps a call from being seen or judged. -#}
{% macro summary_of_gaps(most=5) %}
    {% set query %}
        select aspect, label, remedy, count(distinct stack), min(stack), sum(spans_missed)
        from {{ lanewatch.own_relation('trace_coverage') }}
        where spans_missed > 0 and aspect not in ('conversations', 'tokens')
        group by 1, 2, 3 order by 6 desc, 1, 2, 5
    {% endset %}
    {% set lines, said = [], [none] %}
    {% set rows = run_query(query) | list %}
    {% for aspect, label, remedy, stacks, stack, spans in rows[:most] %}
        {% do lines.append('  {:<8} {} ({:,}) in {}: {}.{}'.format(
            'Unseen' if loop.first else '', aspect | replace('_', ' '), spans | int,
            stack if stacks == 1 else stacks | int ~ ' stacks', label, '' if remedy in said else ' ' ~ remedy
        )) %}
        {% do said.append(remedy) %}
    {% endfor %}
    {{ return(lines + ['  {:<8} and {} more: see trace_coverage'.format('', rows[most:] | length)] if rows[most:] else lines) }}
{% endmacro %}


{#- Such as "18 live, 4 unexercised". -#}
{% macro tally(mart, state, where='true', joined='') %}
    {% set query %}
        select {{ state }}, count(*) from {{ lanewatch.own_relation(mart) }} {{ joined }}
        where {{ where }}
        group by 1 order by 2 desc, 1
    {% endset %}
    {% set counts = [] %}
    {% for name, number in run_query(query) %}
        {% do counts.append('{:,} {}'.format(number | int, name)) %}
    {% endfor %}
    {{ return(counts | join(', ')) }}
{% endmacro %}


{#- Such as "memories 6 days ago, receipts empty, saves 2 hours ago". -#}
{% macro newest_rows(as_of) %}
    {% set query %}
        select input, status, {{ lanewatch.to_text('newest_at') }}
        from {{ lanewatch.own_relation('source_health') }}
        where newest_at is not null or status in ('empty', 'missing')
        order by input
    {% endset %}
    {% set ages = [] %}
    {% for input, status, newest_at in run_query(query) %}
        {% set moment = lanewatch.to_datetime((newest_at | string)[:19]) %}
        {% do ages.append(input ~ ' ' ~ (lanewatch.ago(as_of - moment) if moment else status)) %}
    {% endfor %}
    {{ return(ages | join(', ')) }}
{% endmacro %}


{% macro ago(age) %}
    {% set minutes = (age.total_seconds() // 60) | int %}
    {% for unit, length in [('days', 1440), ('hours', 60), ('minutes', 1)] if minutes >= 2 * length %}
        {{ return('{:,} {} ago'.format(minutes // length, unit)) }}
    {% endfor %}
    {{ return('just now') }}
{% endmacro %}


{% macro rules_that_do_not_apply() %}
    {% set query %}
        select never_configured from {{ lanewatch.own_relation('rule_status') }}
        where never_configured is not null
    {% endset %}
    {% set setups = run_query(query) | map(attribute=0) | list %}
    {{ return(setups and '{} more {} what is not configured: {}'.format(
        setups | length, 'need' if setups[1:] else 'needs', setups | unique | sort | join(', ')
    )) }}
{% endmacro %}
