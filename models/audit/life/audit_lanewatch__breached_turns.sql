-- One row per rule, subject and turn that broke a declaration, however long ago. Its kind, stack
-- and place say which other turns could have broken it in the same way.

with turns as (
    select * from {{ ref('int_lanewatch__turns') }}
),

terms as (
    select * from {{ ref('int_lanewatch__stack_lane_terms') }}
),

sightings as (
    select
        parts.install_id,
        parts.turn_id,
        parts.first_at,
        parts.stack,
        parts.source,
        lanes.lane,
        lanes.emits,
        terms.is_off
    from {{ ref('int_lanewatch__turn_parts') }} as parts
    inner join {{ ref('int_lanewatch__lane_bits') }} as bits on parts.word = bits.word
    inner join {{ ref('stg_lanewatch__lanes') }} as lanes on bits.lane = lanes.lane
    left join terms on parts.stack = terms.stack and lanes.lane = terms.lane
    where
        (parts.lane_mask & bits.lane_bit) <> 0 and not parts.is_later
        and (
            terms.is_off or lanes.emits <> 'log' or lanes.lane in (
                select required.lane from terms as required
                where required.is_required
            )
        )
),

absences as (
    select
        turns.*,
        terms.lane
    from turns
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
    inner join turns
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
        ('lane_off_but_seen', '{stack}/{lane}', 'logged', 'sightings', 'is_off'),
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
