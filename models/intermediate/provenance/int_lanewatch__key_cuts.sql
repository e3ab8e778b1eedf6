-- One row per key and install: when the key was born, and how well it has been kept since.

with key_rows as (
    select * from {{ ref('int_lanewatch__key_rows') }}
),

declared as (
    select * from {{ ref('stg_lanewatch__provenance_cuts') }}
),

seen_installs as (
    select install_id from key_rows
    union
    select install_id from {{ ref('stg_lanewatch__saves') }}
    union
    select install_id from {{ ref('int_lanewatch__event_days') }}
),

installs as (
    select install_id from seen_installs
    union
    select '' as install_id
    where not exists (select 1 from seen_installs)
),

keys as (
    {{ lanewatch.literal_rows(
        {'key': 'text'}, [['memory_source'], ['receipt_lanes'], ['receipt_turn']]
    ) }}
),

births as (
    select * from {{ ref('int_lanewatch__key_births') }}
),

cuts as (
    select
        keys.key,
        installs.install_id,
        births.born_at,
        coalesce(own.cut_at, shared.cut_at) as declared_cut_at,
        case when births.oldest_at < births.born_at then births.born_at end as detected_cut_at
    from keys
    cross join installs
    left join births on keys.key = births.key and installs.install_id = births.install_id
    left join declared as own on keys.key = own.key and installs.install_id = own.install_id
    left join declared as shared on keys.key = shared.key and shared.install_id = ''
),

placed as (
    select
        cuts.*,
        key_rows.has_key,
        key_rows.row_count,
        key_rows.written_at,
        coalesce(key_rows.written_at >= coalesce(cuts.declared_cut_at, cuts.detected_cut_at), true)
            as is_after_cut
    from cuts
    left join key_rows on cuts.key = key_rows.key and cuts.install_id = key_rows.install_id
),

counted as (
    select
        key,
        install_id,
        declared_cut_at,
        detected_cut_at,
        born_at,
        coalesce(declared_cut_at, detected_cut_at) as cut_at,
        {{ lanewatch.total('has_key', 'row_count') }} as rows_with_key,
        {{ lanewatch.total('not has_key', 'row_count') }} as rows_without_key,
        {{ lanewatch.total('is_after_cut', 'row_count') }} as rows_after_cut,
        {{ lanewatch.total('is_after_cut and not has_key', 'row_count') }} as leaked_rows,
        {{ lanewatch.total(
            'is_after_cut and not has_key and written_at > ' ~ lanewatch.window_start('alert'),
            'row_count'
        ) }} as recently_leaked_rows,
        {{ lanewatch.total(
            'is_after_cut and written_at > ' ~ lanewatch.window_start('alert'), 'row_count'
        ) }} as recent_rows,
        {{ lanewatch.total(
            'not has_key and written_at >= declared_cut_at and coalesce(written_at < born_at, true)',
            'row_count'
        ) }} as early_rows
    from placed
    group by key, install_id, declared_cut_at, detected_cut_at, born_at
)

select
    *,
    -- A declared cut that the rows refute must not turn the time before the key into zeros.
    case when early_rows > 0 then born_at else cut_at end as trusted_from,
    case
        when rows_with_key = 0 then 'never_written'
        when leaked_rows * 100 > rows_after_cut * {{ lanewatch.setting('leak_percent') }}
            then 'leaky'
        when cut_at is null or rows_without_key = 0 then 'always_present'
        else 'clean_cut'
    end as shape
from counted
