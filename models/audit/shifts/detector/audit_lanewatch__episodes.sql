-- One row per fault of each series, from its start until enough good trials have ended it.

{% set so_far = 'partition by series, start order by place rows unbounded preceding' %}
{% set alert_days = lanewatch.setting('alert_days') %}
{# So many failures that were due at the fault's own rate do not stay away by chance. #}
{% set missed_failures = 10 %}

with periods as (
    select * from {{ ref('audit_lanewatch__periods') }}
),

spans as (
    select
        *,
        max(evidence) over by_start as best_evidence,
        -- One day away may be a rest, unless the lane has never missed a turn.
        bool_or(fault <> 'silence' or (
            (day_evidence >= 11 or (is_even and (past_amount = 0 or after_days >= 2)))
            and (past_amount = 0 or not has_long_rests)
        )) over by_start as is_sure,
        row_number() over (partition by series, place order by is_fault desc, end_place asc) as age
    from {{ ref('audit_lanewatch__spans') }}
    window by_start as (partition by series, place)
),

-- Chance moves a common share further than a rare one, so a deep fault of it has a higher line.
-- What was never on nearly every turn is back once it is seen at all often.
levels as (
    select
        *,
        case
            when fault = 'more' then greatest(line, sqrt(abs(usual * after_mean)))
            when fault = 'silence' and usual > 0.1 then usual + 0.95 * (1 - usual)
            else line
        end as end_line
    from spans
    where age = 1
),

-- To end a fault takes so many trials that it could not stay under the line by chance: four
-- standard errors, and at least ten trials.
opened as (
    select
        *,
        greatest(10, past_clump * least(500, 16 * case
            when is_share then after_mean * (1 - after_mean)
            else spread * usual_day
        end / greatest(power(after_mean - end_line, 2), 1e-9))) as trials_to_end
    from levels
),

followed as (
    select
        opened.series,
        opened.place as start,
        opened.end_place,
        opened.trials_to_end,
        opened.measure,
        periods.amount > 0 as has_bad_trials,
        periods.running_amount - opened.running_amount + opened.amount as amount,
        periods.place,
        periods.last_place,
        periods.last_at,
        periods.amount < periods.trials as has_good_trials,
        periods.running_trials - opened.running_trials + opened.trials as trials,
        opened.direction * (periods.running_amount - opened.end_line * periods.running_trials)
            as excess
    from opened
    inner join periods on opened.series = periods.series and opened.place <= periods.place
),

-- A fault reaches as far as its excess over the line keeps making new peaks.
peaks as (
    select
        *,
        excess >= max(excess) over ({{ so_far }}) as is_peak,
        coalesce(max(case when has_bad_trials then trials end) over ({{ so_far }}), trials)
            as trials_to_last_bad
    from followed
),

recovering as (
    select
        *,
        max(case when is_peak then place end) over ({{ so_far }}) as peak,
        (
            place >= end_place
            and trials - max(case when is_peak then trials end) over ({{ so_far }}) >= trials_to_end
        )
        -- A lane that succeeds without a row shows its mending only by failing no more.
        or (
            measure = 'failed_runs' and trials - trials_to_last_bad >= 10
            and (trials - trials_to_last_bad) * amount >= {{ missed_failures }} * trials_to_last_bad
        ) as is_mended
    from peaks
),

-- A fault that is back within the alert window's days of use is the same fault.
stretches as (
    select
        series,
        start,
        peak,
        min(case when is_mended then last_at end) as cleared_at,
        bool_or(is_mended and place >= least(peak + {{ alert_days }}, last_place)) as has_ended,
        max(trials) - coalesce(
            max(max(case when has_good_trials then trials end)) over (partition by series, start), 0
        ) as bad_in_a_row
    from recovering
    group by series, start, peak
),

ends as (
    select
        *,
        row_number() over (
            partition by series, start
            order by has_ended desc, case when has_ended then peak else -peak end asc
        ) as choice
    from stretches
),

lived as (
    select
        opened.*,
        ends.peak,
        ends.has_ended,
        ends.bad_in_a_row,
        case when ends.has_ended then ends.cleared_at end as cleared_at,
        case when ends.has_ended then ends.peak else opened.last_place end as until_place
    from opened
    inner join ends on opened.series = ends.series and opened.place = ends.start
    where ends.choice = 1
),

-- Starts that overlap are one fault, and the one that fits best dates it.
overlapping as (
    select
        *,
        max(until_place) over (
            partition by series order by place rows between unbounded preceding and 1 preceding
        ) as earlier_until
    from lived
),

numbered as (
    select
        *,
        sum(case when place <= earlier_until then 0 else 1 end)
            over (partition by series order by place rows unbounded preceding) as episode
    from overlapping
),

ranked as (
    select
        *,
        row_number() over (
            partition by series, episode
            order by
                is_fault desc, has_ended asc,
                case
                    when compared_with = 'limit' then 0 else floor(best_evidence * 1e3 + 0.37)
                end desc,
                place asc
        ) as fit
    from numbered
)

select
    row_number() over (order by ranked.series, ranked.place) as fault_id,
    case when ranked.is_fault then series.rule else 'lane_may_have_stopped' end as rule,
    {% for name in [
        'series', 'topic', 'measure', 'measure_place', 'label', 'unit', 'fault', 'is_share',
        'install_id', 'subject', 'stack', 'lane', 'kind', 'slice_name', 'slice_value',
    ] %}
        series.{{ name }},
    {% endfor %}
    ranked.compared_with,
    ranked.usual,
    ranked.baseline_from,
    floor(ranked.best_evidence * 1e3 + 0.37) as evidence,
    ranked.first_at as since_at,
    ending.last_at as until_at,
    ranked.cleared_at,
    case when series.fault = 'silence' then ending.last_good_at end as last_seen_at,
    nullif(ranked.before_trials, 0) as before_trials,
    case when ranked.before_trials > 0 then ranked.before_amount end as before_amount,
    {% for name in ['trials', 'amount'] %}
        ending.running_{{ name }} - ranked.running_{{ name }} + ranked.{{ name }}
            as after_{{ name }},
    {% endfor %}
    newest.running_trials - peak.running_trials
    - case when series.is_share then newest.running_amount - peak.running_amount else 0 end
        as good_since,
    -- What was nearly always there, or mostly gave a memory, is gone, and no clump explains that.
    coalesce(
        ranked.is_fault and ranked.is_sure and not ranked.has_ended
        and ranked.bad_in_a_row >= series.outage_count
        and ranked.bad_in_a_row * -ln(greatest(ranked.usual, 0.01)) >= 18 * ranked.past_clump
        and ranked.compared_with <> 'siblings'
        -- In a partial loss, chance gives runs of bad trials too.
        and (
            ranked.bad_in_a_row >= ending.running_trials - ranked.running_trials
            or ranked.bad_in_a_row >= 50
        )
        and (series.fault <> 'silence' or (
            ranked.usual <= 0.06
            and ranked.past_days >= case
                when ranked.past_amount = 0 then 3 when ranked.past_rests = 0 then 14 else 28
            end
            and ranked.before_trials >= 100 and ranked.past_rests <= 4
        )),
        false
    ) as is_total
from ranked
inner join {{ ref('audit_lanewatch__series') }} as series on ranked.series = series.series
{% for name, place in [('ending', 'until_place'), ('peak', 'peak'), ('newest', 'last_place')] %}
    inner join periods as {{ name }}
        on ranked.series = {{ name }}.series and ranked.{{ place }} = {{ name }}.place
{% endfor %}
where ranked.fit = 1
