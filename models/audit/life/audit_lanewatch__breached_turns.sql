-- One row per rule, subject and turn that broke a declaration, however long ago. Its kind, stack
-- and place say which other turns could have broken it in the same way.

{{ config(enabled=lanewatch.has_input('log')) }}

with terms as (
    select * from {{ ref('int_lanewatch__stack_lane_terms') }}
),

-- The lanes that should never be logged, or that some stack must log.
bound_lanes as (
    select
        lanes.lane,
        lanes.emits,
        bits.word,
        bits.lane_bit
    from {{ ref('stg_lanewatch__lanes') }} as lanes
    inner join {{ ref('int_lanewatch__lane_bits') }} as bits on lanes.lane = bits.lane
    where
        lanes.emits <> 'log' or lanes.lane in (
            select terms.lane from terms
            where terms.is_required
        )
),

sightings as (
    select
        parts.install_id,
        parts.turn_id,
        parts.first_at,
        parts.stack,
        parts.source,
        lanes.lane,
        lanes.emits
    from {{ ref('int_lanewatch__turn_parts') }} as parts
    inner join bound_lanes as lanes on parts.word = lanes.word
    where (parts.lane_mask & lanes.lane_bit) <> 0 and not parts.is_later
),

seen_though_off as (
    select
        parts.*,
        terms.lane
    from terms
    inner join {{ ref('int_lanewatch__lane_bits') }} as bits on terms.lane = bits.lane
    inner join {{ ref('int_lanewatch__turn_parts') }} as parts
        on terms.stack = parts.stack and bits.word = parts.word
    where terms.is_off and (parts.lane_mask & bits.lane_bit) <> 0 and not parts.is_later
),

absences as (
    select
        turns.*,
        terms.lane
    from {{ ref('int_lanewatch__turns') }} as turns
    inner join terms on turns.stack = terms.stack
    where
        terms.is_required and not terms.is_off
        and turns.log_state = 'whole' and turns.loss_reason is null and not turns.has_undated_event
        and not exists (
            select 1 from {{ ref('stg_lanewatch__blind_spots') }} as blind
            where
                blind.turn_id = turns.turn_id
                and {{ lanewatch.is_of_kind('terms.lane', 'blind.lane_kind') }}
        )
        {% for rows in ['sightings', ref('int_lanewatch__unplaced_rows')] %}
            and not exists (
                select 1 from {{ rows }} as seen
                where
                    seen.install_id = turns.install_id and seen.turn_id = turns.turn_id
                    and seen.lane = terms.lane
            )
        {% endfor %}
),

gaps as (
    select
        turns.*,
        gaps.lane,
        gaps.direction
    from {{ ref('lanewatch', 'receipt_log_gaps') }} as gaps
    inner join {{ ref('int_lanewatch__turns') }} as turns
        on coalesce(gaps.install_id, '') = turns.install_id and gaps.turn_id = turns.turn_id
    where not gaps.is_declared
),

unreceipted as (
    select
        coalesce(install_id, '') as install_id,
        turn_id,
        turn_at as first_at,
        stack,
        source,
        {{ lanewatch.null_as('text') }} as lane
    from {{ ref('lanewatch', 'turn_reconciliation') }}
    where status = 'receipt_missing'
),

uses as (
    select * from {{ ref('int_lanewatch__budgeted_uses') }}
),

breached as (
    {% for rule, subject, kind, rows, condition in [
        ('required_lane_missing', '{stack}/{lane}', 'whole', 'absences', 'true'),
        ('lane_off_but_seen', '{stack}/{lane}', 'logged', 'seen_though_off', 'true'),
        ('dead_lane_is_alive', '{lane}', 'logged', 'sightings', "emits = 'none'"),
        ('emits_mismatch', '{lane}', 'logged', 'sightings', "emits = 'receipt'"),
        ('receipt_claim_not_logged', '{lane}', 'compared', 'gaps', "direction = 'receipt_only'"),
        ('logged_lane_not_on_receipt', '{lane}', 'compared', 'gaps', "direction = 'log_only'"),
        ('receipt_missing', '{source}', 'receipted', 'unreceipted', 'true'),
        ('lane_over_budget', '{lane}', 'measured', 'uses', 'is_over_budget'),
    ] %}
        select
            '{{ rule }}' as rule,
            {{ lanewatch.words(subject) }} as subject,
            '{{ kind }}' as kind,
            install_id,
            coalesce(stack, 'unknown') as stack,
            {{ 'lane' if kind == 'measured' else 'source' }} as place,
            {{ "coalesce(slices, '')" if kind == 'whole' else "''" }} as slices,
            lane,
            turn_id,
            first_at as turn_at
        from {{ rows }}
        where {{ condition }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

-- While a log loses rows, no lane is blamed for being absent from it.
select breached.*
from breached
left join {{ ref('audit_lanewatch__lossy_logs') }} as lossy
    on
        breached.rule in ('required_lane_missing', 'receipt_claim_not_logged')
        and breached.install_id = lossy.install_id and breached.place = lossy.source
        and breached.turn_at between lossy.lossy_from and lossy.lossy_until
where breached.turn_at is not null and lossy.source is null
