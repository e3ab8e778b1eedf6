-- One row per series, which is a topic in one slice: its line of the catalog, and its siblings.

with series as (
    select
        topic,
        slice_name,
        slice_value,
        {% for name in ['measure', 'install_id', 'subject', 'stack', 'lane', 'kind'] %}
            max({{ name }}) as {{ name }},
        {% endfor %}
        min(day) as first_day,
        max(day) as last_day,
        sum(trials) as trials,
        sum(amount) as amount
    from {{ ref('audit_lanewatch__slices') }}
    group by topic, slice_name, slice_value
),

-- The siblings of a slice are the other values of its column, and those of a whole are the same
-- lane in other stacks, or the same kind anywhere. A short save may well keep nothing, so a band of
-- sizes has only the smaller ones.
related as (
    select
        *,
        case
            when slice_name <> '' then topic
            when kind is not null then measure || '/' || kind
            else measure || '/' || install_id || '/' || coalesce(lane, subject)
        end as family,
        case
            when slice_name = 'size' and {{ lanewatch.matches('slice_value', '^[0-9]+ (to|or) ') }}
                then cast(split_part(slice_value, ' ', 1) as bigint)
            else 0
        end as size_from
    from series
),

compared as (
    select
        *,
        count(*) over (partition by topic, slice_name) as slice_count,
        (sum(trials) over siblings) - trials as sibling_trials,
        (sum(amount) over siblings) - amount as sibling_amount,
        sum(case when trials >= 12 and amount >= 0.95 * trials then 1 else 0 end) over siblings
            as barren_slices
    from related
    window siblings as (partition by family, slice_name order by size_from)
)

select
    catalog.*,
    row_number() over (order by compared.topic, compared.slice_name, compared.slice_value)
        as series,
    {% for name in [
        'topic', 'slice_name', 'slice_value', 'install_id', 'subject', 'stack', 'lane', 'kind',
        'slice_count', 'sibling_trials', 'sibling_amount',
    ] %}
        compared.{{ name }},
    {% endfor %}
    catalog.unit = 'percent' as is_share,
    compared.last_day >= compared.first_day + 3 and compared.trials > 20
    and (catalog.unit <> 'percent' or compared.amount < compared.trials) as has_baseline,
    -- Where many slices have nothing, that is one of the ways to be healthy.
    catalog.like_siblings and compared.sibling_trials >= 20 and compared.barren_slices <= 3
    and compared.sibling_amount <= case when compared.kind is null then 0.5 else 0.9 end
    * compared.sibling_trials as has_sound_siblings,
    -- Most series have too little to look into.
    case when catalog.unit = 'percent' then compared.amount else compared.trials end
    >= catalog.least_count
    -- Of many lanes and many slices, most have hardly met. It takes three turns to show a habit.
    and not (
        compared.measure = 'turns_without_lane' and compared.slice_name <> ''
        and compared.trials - compared.amount < 3
    ) as is_suspect
from compared
inner join {{ ref('audit_lanewatch__measure_catalog') }} as catalog
    on compared.measure = catalog.measure
