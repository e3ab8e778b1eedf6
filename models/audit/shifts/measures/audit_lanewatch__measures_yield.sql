-- The measures of what saves give, in the columns of audit_lanewatch__measures.

{{ config(materialized='ephemeral') }}

with results as (
    select * from {{ ref('audit_lanewatch__save_results') }}
),

saves as (
    {% for measure in [
        'empty_saves', 'saves_without_memory', 'saves_short_of_facts', 'memories_per_save'
    ] %}
        select
            '{{ measure }}' as measure,
            install_id,
            source,
            save_id,
            saved_at,
            version,
            model,
            {{ measure }} as amount
        from results
        where {{ measure }} is not null
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- Bad saves in a row share the number of the good save before them.
streaks as (
    select
        *,
        sum(case when amount = 1 then 0 else 1 end) over (
            partition by measure, install_id, source order by saved_at, save_id
        ) as streak
    from saves
),

-- A day's share would hide a streak, so the latest long one is cut out of its days.
long_streaks as (
    select
        measure,
        install_id,
        source,
        streak,
        row_number() over (partition by measure, install_id, source order by streak desc) as age
    from streaks
    where amount = 1
    group by measure, install_id, source, streak
    having count(*) >= 8 and max(saved_at) > {{ lanewatch.window_start('alert') }}
),

parted as (
    select
        streaks.*,
        cast(streaks.saved_at as date) as day,
        case
            when streaks.streak > latest.streak then 2
            when streaks.streak = latest.streak and streaks.amount = 1 then 1
            else 0
        end as part
    from streaks
    left join long_streaks as latest
        on
            streaks.measure = latest.measure and streaks.install_id = latest.install_id
            and streaks.source = latest.source and latest.age = 1
),

-- With no key, an extractor that runs once a night seems to serve one save a day, so days count
-- too.
keyless_days as (
    select
        install_id,
        source,
        cast(saved_at as date) as day,
        max(version) as version,
        max(model) as model,
        min(saves_without_memory) as amount,
        min(saved_at) as first_at,
        max(saved_at) as last_at
    from results
    where not has_key and saves_without_memory is not null
    group by install_id, source, cast(saved_at as date)
)

select
    measure,
    install_id,
    source as subject,
    day,
    part,
    version,
    model,
    count(*) as trials,
    sum(amount) as amount,
    min(saved_at) as first_at,
    max(saved_at) as last_at
from parted
group by measure, install_id, source, day, part, version, model

union all

select
    'days_without_memories' as measure,
    install_id,
    source as subject,
    day,
    min(amount) over (partition by install_id, source order by day desc) as part,
    version,
    model,
    1 as trials,
    amount,
    first_at,
    last_at
from keyless_days
