-- One row per stack, version and thing that traces can show: how many spans in the liveness window
-- showed it, how many did not, why, and what would make them.

{% set remedies = [] %}
{% for line in lanewatch.trace_remedies() %}
    {% do remedies.append(line + [loop.index]) %}
{% endfor %}

with aspects as (
    select * from {{ ref('stg_lanewatch__trace_aspects') }}
),

words as (
    {{ lanewatch.literal_rows(
        {'gap': 'text', 'label': 'text'}, lanewatch.trace_gaps() | dictsort
    ) }}
),

remedies as (
    {{ lanewatch.literal_rows(
        {'gap': 'text', 'aspect': 'text', 'recorder': 'text', 'remedy': 'text', 'place': 'integer'},
        remedies
    ) }}
),

causes as (
    select
        stack,
        version,
        aspect,
        gap,
        recorder,
        sum(spans) as spans,
        sum(sum(spans)) over (partition by stack, version, aspect, gap) as gap_spans,
        max(seen_at) as last_at
    from aspects
    group by stack, version, aspect, gap, recorder
),

-- The commonest gap speaks for the row, with the commonest of its recorders that are known.
ranked as (
    select
        *,
        row_number() over (
            partition by stack, version, aspect
            order by
                case when gap is null then 1 else 0 end asc, gap_spans desc, gap asc,
                case when recorder is not null then spans end desc nulls last, recorder asc
        ) as place
    from causes
),

counts as (
    select
        stack,
        version,
        aspect,
        {{ lanewatch.total('gap is null', 'spans') }} as spans_shown,
        {{ lanewatch.total('gap is not null', 'spans') }} as spans_missed,
        max(case when place = 1 then gap end) as reason,
        max(case when place = 1 then recorder end) as recorder,
        max(case when gap is null then last_at end) as last_shown_at,
        max(case when gap is not null then last_at end) as last_missed_at
    from ranked
    group by stack, version, aspect
),

advised as (
    select
        counts.*,
        remedies.remedy,
        row_number() over (
            partition by counts.stack, counts.version, counts.aspect order by remedies.place
        ) as choice
    from counts
    left join remedies
        on
            counts.reason = remedies.gap
            and counts.aspect = coalesce(remedies.aspect, counts.aspect)
            and (remedies.recorder is null or counts.recorder = remedies.recorder)
)

select
    advised.stack,
    advised.version,
    advised.aspect,
    advised.spans_shown,
    advised.spans_missed,
    advised.reason,
    coalesce(words.label, advised.reason) as label,
    advised.remedy,
    advised.last_shown_at,
    advised.last_missed_at
from advised
left join words on advised.reason = words.gap
where advised.choice = 1
