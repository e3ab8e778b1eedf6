-- The findings about what stopped. Each install is judged alone, and the worst speaks for its
-- subject. One that the others have outlived by the alert window is gone, and raises nothing.

{% set alarms = {
    'quiet_lanes': (ref('audit_lanewatch__lane_silences'), 'is_quiet', 'stack, lane', 'silent_turns'),
    'quiet_sources': (ref('audit_lanewatch__source_alarms'), 'is_quiet', 'source', 'silent_days'),
    'barren_sources': (ref('audit_lanewatch__source_alarms'), 'has_dropped', 'source', 'later_saves'),
} %}

with
{% for name, (relation, is_raised, subject, size) in alarms.items() %}
    {{ name }} as (
        select
            *,
            row_number() over (partition by {{ subject }} order by {{ size }} desc, install_id)
                as place,
            case
                when install_id = '' then ''
                else
                    ' That is in install ' || install_id || '; installs affected: '
                    || {{ lanewatch.to_text('count(*) over (partition by ' ~ subject ~ ')') }}
                    || '.'
            end as installs
        from {{ relation }}
        where {{ is_raised }} and install_id in (
            select own.install_id from {{ relation }} as own
            where own.last_active_on + {{ lanewatch.setting('alert_days') }} >= (
                select max(every_install.last_active_on) from {{ relation }} as every_install
            )
        )
    ),
{% endfor %}

lanes as (
    select
        *,
        cast(last_seen_at as date) as last_seen_on,
        cast(round(100.0 * seen_turns / baseline_turns) as integer) as seen_percent
    from quiet_lanes
    where place = 1
),

captures as (
    select
        *,
        cast(last_saved_at as date) as last_saved_on
    from quiet_sources
    where place = 1
),

yields as (
    select
        *,
        cast(round(100.0 * earlier_fruitful / earlier_saves) as integer) as earlier_percent,
        cast(round(100.0 * later_fruitful / later_saves) as integer) as later_percent
    from barren_sources
    where place = 1
)

select {{ lanewatch.finding(
    'lane_went_quiet', '{stack}/{lane}',
    '{lane} was last seen in {stack} on {last_seen_on}, and is absent from the {silent_turns} turns since.'
    ~ ' Until then it was on {seen_turns} of {baseline_turns} turns ({seen_percent}%).{installs}',
    evidence='silent_turns', lane='lane', seen_at='last_seen_at'
) }}
from lanes

union all

select {{ lanewatch.finding(
    'capture_went_quiet', '{source}',
    '{source} last saved on {last_saved_on}, and not on the {silent_days} days with traffic since.'
    ~ ' Until then it saved on {saving_days} of {baseline_days} such days ({baseline_saves} saves).{installs}',
    evidence='silent_days'
) }}
from captures

union all

select {{ lanewatch.finding(
    'yield_dropped', '{source}',
    'Since {dropped_on}, {later_fruitful} of {later_saves} read saves from {source} gave a memory ({later_percent}%).'
    ~ ' Until then {earlier_fruitful} of {earlier_saves} did ({earlier_percent}%).{installs}',
    evidence='later_saves - later_fruitful'
) }}
from yields
