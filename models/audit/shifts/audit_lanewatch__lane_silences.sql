-- One row per install, stack and lane that should log: for how many turns it has been silent, and
-- whether its own past makes that unlikely. The baseline ends with the lane's last sighting, so it
-- holds none of the silence, and stays the same for as long as that lasts. See docs/alarms.md.

{% set least_turns = 50 %}
{% set break_length = 20 %}

-- Any turn can show that a lane is there. Only a sure one can show that it is not, and is counted.
with turns as (
    select
        install_id,
        turn_id,
        source,
        first_at,
        cast(first_at as date) as day,
        coalesce(stack, 'unknown') as stack,
        log_state = 'whole' and loss_reason is null as is_sure
    from {{ ref('int_lanewatch__turns') }}
    where first_at is not null
),

parts as (
    select
        turns.*,
        turn_parts.word,
        turn_parts.lane_mask
    from turns
    inner join {{ ref('int_lanewatch__turn_parts') }} as turn_parts
        on turns.install_id = turn_parts.install_id and turns.turn_id = turn_parts.turn_id
    where not turn_parts.is_later
),

masks as (
    select
        install_id,
        stack,
        source,
        word,
        lane_mask,
        min(first_at) as first_seen_at,
        max(first_at) as last_seen_at
    from parts
    group by install_id, stack, source, word, lane_mask
),

carriers as (
    select
        masks.install_id,
        masks.stack,
        masks.source,
        bits.lane,
        min(masks.first_seen_at) as first_seen_at,
        max(masks.last_seen_at) as last_seen_at
    from masks
    inner join {{ ref('int_lanewatch__lane_bits') }} as bits on masks.word = bits.word
    left join {{ ref('stg_lanewatch__lanes') }} as lanes on bits.lane = lanes.lane
    left join {{ ref('int_lanewatch__stack_lane_terms') }} as terms
        on masks.stack = terms.stack and bits.lane = terms.lane
    where
        (masks.lane_mask & bits.lane_bit) <> 0 and not coalesce(terms.is_off, false)
        and coalesce(lanes.emits, 'log') not in ('none', 'receipt')
    group by masks.install_id, masks.stack, masks.source, bits.lane
),

seen as (
    select
        install_id,
        stack,
        lane,
        min(first_seen_at) as first_seen_at,
        max(last_seen_at) as last_seen_at
    from carriers
    group by install_id, stack, lane
),

-- A scheduler that runs on through a holiday gives no chance to a lane that only chats carry.
silences as (
    select
        seen.install_id,
        seen.stack,
        seen.lane,
        count(*) as silent_turns,
        count(carriers.lane) as missed_chances
    from seen
    inner join turns
        on
            seen.install_id = turns.install_id and seen.stack = turns.stack
            and seen.last_seen_at < turns.first_at
    left join carriers
        on
            seen.install_id = carriers.install_id and seen.stack = carriers.stack
            and seen.lane = carriers.lane and turns.source = carriers.source
    where turns.is_sure
    group by seen.install_id, seen.stack, seen.lane
),

day_counts as (
    select
        install_id,
        stack,
        day,
        {{ lanewatch.total('is_sure') }} as turn_count
    from turns
    group by install_id, stack, day
),

-- A baseline is so many days with traffic, which no holiday can empty.
days as (
    select
        install_id,
        stack,
        day,
        sum(turn_count) over (partition by install_id, stack order by day) - turn_count
            as turns_before_day,
        sum(turn_count) over (
            partition by install_id, stack order by day
            rows between unbounded preceding and {{ lanewatch.setting('baseline_days') }} preceding
        ) as turns_before_baseline,
        sum(turn_count) over (partition by install_id, stack) as stack_turns,
        max(day) over (partition by install_id, stack) as last_active_on
    from day_counts
),

watched as (
    select
        seen.*,
        days.last_active_on,
        days.day as last_seen_on,
        coalesce(days.turns_before_baseline, 0) as start_place,
        coalesce(silences.silent_turns, 0) as silent_turns,
        coalesce(silences.missed_chances, 0) as missed_chances,
        cast(
            days.stack_turns - coalesce(days.turns_before_baseline, 0)
            - coalesce(silences.silent_turns, 0) as bigint
        ) as baseline_turns
    from seen
    inner join days
        on
            seen.install_id = days.install_id and seen.stack = days.stack
            and cast(seen.last_seen_at as date) = days.day
    left join silences
        on
            seen.install_id = silences.install_id and seen.stack = silences.stack
            and seen.lane = silences.lane
),

-- Sorting turns is the costly step, so it is done only for the baselines of lanes now silent.
suspects as (
    select
        watched.*,
        bits.word,
        bits.lane_bit
    from watched
    inner join {{ ref('int_lanewatch__lane_bits') }} as bits on watched.lane = bits.lane
    where watched.silent_turns >= {{ least_turns }}
),

baseline_days as (
    select distinct
        days.install_id,
        days.stack,
        days.day,
        days.turns_before_day
    from days
    inner join suspects on days.install_id = suspects.install_id and days.stack = suspects.stack
    where days.turns_before_day >= suspects.start_place and days.day <= suspects.last_seen_on
),

placed as (
    select
        parts.install_id,
        parts.stack,
        parts.day,
        parts.first_at,
        parts.word,
        parts.lane_mask,
        days.turns_before_day + dense_rank() over (
            partition by parts.install_id, parts.stack, parts.day
            order by parts.first_at, parts.turn_id
        ) as place
    from parts
    inner join baseline_days as days
        on parts.install_id = days.install_id and parts.stack = days.stack and parts.day = days.day
    where parts.is_sure
),

sightings as (
    select distinct
        suspects.install_id,
        suspects.stack,
        suspects.lane,
        suspects.start_place,
        placed.place,
        placed.day,
        placed.first_at = suspects.first_seen_at as is_birth
    from suspects
    inner join placed
        on
            suspects.install_id = placed.install_id and suspects.stack = placed.stack
            and suspects.word = placed.word
    where placed.place > suspects.start_place and (placed.lane_mask & suspects.lane_bit) <> 0
),

gaps as (
    select
        *,
        place - 1 - coalesce(
            lag(place) over (partition by install_id, stack, lane order by place), start_place
        ) as gap
    from sightings
),

baselines as (
    select
        install_id,
        stack,
        lane,
        count(*) as seen_turns,
        count(distinct day) as seen_days,
        {{ lanewatch.total('gap >= ' ~ break_length) }} as breaks,
        {{ lanewatch.total('gap >= ' ~ break_length, 'gap') }} as break_turns,
        -- The mean length of the gap in which a missed turn lies. Bursts lengthen it.
        sum(case when not is_birth then power(gap, 2) end)
        / nullif({{ lanewatch.total('not is_birth', 'gap') }}, 0) as usual_gap
    from gaps
    group by install_id, stack, lane
),

measured as (
    select
        watched.*,
        baselines.seen_turns,
        baselines.seen_days,
        baselines.breaks,
        coalesce(baselines.usual_gap, 0) as usual_gap,
        1.0 * baselines.seen_turns / nullif(watched.baseline_turns, 0) as seen_share,
        baselines.breaks >= 2 and baselines.break_turns > 0.2 * watched.baseline_turns as is_bursty
    from watched
    left join baselines
        on
            watched.install_id = baselines.install_id and watched.stack = baselines.stack
            and watched.lane = baselines.lane
)

select
    install_id,
    stack,
    lane,
    last_seen_at,
    last_active_on,
    silent_turns,
    seen_turns,
    baseline_turns,
    case
        when baseline_turns < {{ least_turns }} then null
        when silent_turns < {{ least_turns }} or missed_chances < 10 then false
        -- One short day cannot tell a habit from a burst.
        when seen_days = 1 and baseline_turns < 180 and seen_share < 0.9 then null
        when seen_share >= 0.5 and not is_bursty then true
        -- By chance, a short baseline can show a lane of half the turns on far fewer.
        when seen_share >= 0.35 and breaks = 0 then true
        else seen_days >= 7 and missed_chances >= 12 * usual_gap
    end as is_quiet
from measured
