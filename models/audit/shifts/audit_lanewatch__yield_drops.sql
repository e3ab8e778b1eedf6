-- One row per install and source of saves with enough told saves to be judged. Each day is tried as
-- the start of a drop: the saves from that day on, against those of the days before it. The row is
-- that of the start with the strongest evidence. See docs/alarms.md.

{{ config(materialized='ephemeral') }}

{% set baseline_days = lanewatch.setting('baseline_days') %}
{% set by_day = 'partition by install_id, source order by day' %}
{% set before = by_day ~ ' rows between ' ~ baseline_days ~ ' preceding and 1 preceding' %}
{% set since = by_day ~ ' desc rows unbounded preceding' %}

with save_days as (
    select
        *,
        max(case when hides_empty_saves or untold_saves > told_saves then day end) over (
            partition by install_id, source
        ) as last_blind_on
    from {{ ref('audit_lanewatch__save_days') }}
    where day is not null
),

-- A day that shows its fruitful saves and hides its empty ones would flatter the baseline.
splits as (
    select
        install_id,
        source,
        day,
        last_blind_on,
        1.0 * fruitful_saves / told_saves as first_rate,
        max(day) over (partition by install_id, source) as last_active_on,
        count(*) over ({{ before }}) as earlier_days,
        cast(sum(told_saves) over ({{ before }}) as bigint) as earlier_saves,
        cast(sum(fruitful_saves) over ({{ before }}) as bigint) as earlier_fruitful,
        sum(power(fruitful_saves, 2) / told_saves) over ({{ before }}) as earlier_squares,
        count(*) over ({{ since }}) as later_days,
        cast(sum(told_saves) over ({{ since }}) as bigint) as later_saves,
        cast(sum(fruitful_saves) over ({{ since }}) as bigint) as later_fruitful
    from save_days
    where told_saves > 0 and not hides_empty_saves
),

rates as (
    select
        *,
        1.0 * earlier_fruitful / earlier_saves as earlier_rate,
        1.0 * later_fruitful / later_saves as later_rate,
        1.0 * (earlier_fruitful + later_fruitful) / (earlier_saves + later_saves) as pooled_rate,
        -- The rate of the fewest last days that hold ten saves: it says whether the drop is over.
        first_value(1.0 * later_fruitful / later_saves) over (
            partition by install_id, source
            order by case when later_saves >= 10 then day end desc nulls last
        ) as latest_rate
    from splits
),

-- The variance of one save: binomial, or that which the baseline shows from day to day if greater.
spreads as (
    select
        *,
        greatest(
            pooled_rate * (1 - pooled_rate),
            (earlier_squares - earlier_fruitful * earlier_rate) / (earlier_days - 1)
        ) as variance
    from rates
    where earlier_days >= 5 and earlier_saves >= 30 and later_days >= 2 and later_saves >= 20
),

scored as (
    select
        *,
        (earlier_rate - later_rate)
        / nullif(sqrt(variance * (1.0 / earlier_saves + 1.0 / later_saves)), 0) as z_score
    from spreads
),

judged as (
    select
        *,
        case
            when
                z_score >= 5 and later_rate <= 0.6 * earlier_rate
                and greatest(first_rate, latest_rate) <= 0.75 * earlier_rate
                -- A lower rate becomes the usual one in the end. Next to none never does.
                and (later_days <= {{ baseline_days }} or later_rate <= 0.1 * earlier_rate)
                then true
            when last_blind_on >= last_active_on then null
            else false
        end as has_dropped
    from scored
),

ranked as (
    select
        *,
        row_number() over (
            partition by install_id, source
            order by case when has_dropped then z_score end desc nulls last, day desc
        ) as place
    from judged
)

select
    install_id,
    source,
    day as dropped_on,
    last_active_on,
    earlier_saves,
    earlier_fruitful,
    later_saves,
    later_fruitful,
    has_dropped
from ranked
where place = 1
