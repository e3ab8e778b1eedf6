-- The findings about what shifted. Each install is judged alone, and the worst speaks for its
-- subject.

with shifts as (
    select * from {{ ref('lanewatch', 'shifts') }}
),

installs as (
    select
        rule,
        subject,
        count(distinct install_id) as install_count
    from shifts
    group by rule, subject
),

-- Days are easier to grasp than turns, so a measure that counts them speaks first.
ranked as (
    select
        shifts.*,
        installs.install_count,
        row_number() over (
            partition by shifts.rule, shifts.subject
            order by
                shifts.measure like 'days%' desc, shifts.count_after desc,
                shifts.install_id asc nulls last
        ) as place
    from shifts
    inner join installs on shifts.rule = installs.rule and shifts.subject = installs.subject
),

worded as (
    select
        *,
        cast(last_seen_at as date) as last_seen_on,
        {{ lanewatch.from_source('subject') }} as from_source,
        coalesce(' in ' || nullif(stack, 'unknown'), '') as in_stack,
        case
            when is_ongoing then 'Since ' || {{ lanewatch.to_text('cast(since_at as date)') }}
            when cast(since_at as date) = cast(until_at as date)
                then 'On ' || {{ lanewatch.to_text('cast(since_at as date)') }}
            else
                'From ' || {{ lanewatch.to_text('cast(since_at as date)') }}
                || ' to ' || {{ lanewatch.to_text('cast(until_at as date)') }}
        end as period,
        {% for side in ['before', 'after'] %}
            count_{{ side }} - bad_{{ side }} as good_{{ side }},
            cast(round(value_{{ side }}) as bigint) as rounded_{{ side }},
            100 - cast(round(value_{{ side }}) as bigint) as good_percent_{{ side }},
            cast(round(value_{{ side }}, 1) as decimal(18, 1)) as tenths_{{ side }},
        {% endfor %}
        coalesce(
            ' That is in install ' || install_id || '; installs affected: '
            || {{ lanewatch.to_text('install_count') }} || '.',
            ''
        ) as installs
    from ranked
    where place = 1
)

{% set were_bad = ' Until then {bad_before} of {count_before} did ({rounded_before}%).' %}
{% set were_good = ' Until then {good_before} of {count_before} did ({good_percent_before}%).' %}
{% set absent = (
    '{lane} was last seen{in_stack} on {last_seen_on}, and is absent from the {count_after} turns since.'
    ~ ' Until then it was on {good_before} of {count_before} turns ({good_percent_before}%).'
) %}

{% for rule, measure, message in [
    ('lane_went_quiet', 'turns_without_lane', absent),
    ('lane_may_have_stopped', 'turns_without_lane', absent ~ ' So far that could be a rest.'),
    ('lane_went_empty', 'empty_rows',
        '{period}, {bad_after} of {count_after} rows of {lane}{in_stack} held nothing ({rounded_after}%).' ~ were_bad),
    ('lane_failing', 'failed_rows',
        '{period}, {bad_after} of {count_after} rows of {lane}{in_stack} failed ({rounded_after}%).' ~ were_bad),
    ('lane_size_shifted', 'chars_per_turn',
        '{period}, {lane}{in_stack} had about {rounded_after} characters a turn, over {count_after} turns.'
        ~ ' Until then it had about {rounded_before}.'),
    ('log_lossy', 'damaged_turns',
        '{period}, {bad_after} of {count_after} turns{from_source} lack some or all of their rows in the log'
        ~ ' ({rounded_after}%).' ~ were_bad),
    ('capture_went_quiet', 'days_without_saves',
        'The last save{from_source} was on {last_seen_on}, and there was none on the {count_after} busy days since.'
        ~ ' Until then there were saves on {good_before} of {count_before} such days.'),
    ('capture_went_quiet', 'traffic_without_saves',
        'The last save{from_source} was on {last_seen_on}, and there were {count_after} turns and other saves since.'
        ~ ' Until then there were {good_before} saves to {bad_before} of those.'),
    ('yield_dropped', 'empty_saves',
        '{period}, {good_after} of {count_after} read saves{from_source} gave a memory ({good_percent_after}%).'
        ~ were_good),
    ('memories_stopped', 'saves_without_memory',
        '{period}, {good_after} of {count_after} saves{from_source} led to a memory ({good_percent_after}%).'
        ~ were_good),
    ('memories_stopped', 'days_without_memories',
        '{period}, {count_after} days had saves{from_source} and no new memory.'
        ~ ' Until then {good_before} of {count_before} days with saves had one.'),
    ('facts_not_stored', 'saves_short_of_facts',
        '{period}, {bad_after} of {count_after} saves{from_source} have fewer memories than the extractor counted'
        ~ ' ({rounded_after}%).' ~ were_bad),
    ('yield_jumped', 'memories_per_save',
        '{period}, {count_after} saves{from_source} gave about {tenths_after} memories each.'
        ~ ' Until then a save gave about {tenths_before}.'),
] %}
    select {{ lanewatch.finding(
        rule, '{subject}', message ~ '{installs}',
        evidence='coalesce(bad_after, count_after)', lane='lane',
        seen_at='coalesce(last_seen_at, until_at)', since_at='since_at', coincides_with='coincides_with'
    ) }}
    from worded
    where rule = '{{ rule }}' and measure = '{{ measure }}'
    {{ 'union all' if not loop.last }}
{% endfor %}
