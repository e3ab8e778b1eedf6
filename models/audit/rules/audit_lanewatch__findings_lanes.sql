-- The findings about lanes: the registry against the log, the receipts and the source.

-- Who waives a receipt's claim says that it proves nothing about the lane.
with waived_claims as (
    select distinct evidence.lane
    from {{ ref('int_lanewatch__lane_sources') }} as evidence
    inner join {{ ref('stg_lanewatch__waivers') }} as waivers
        on evidence.lane like waivers.subject_pattern escape '!'
    where waivers.rule = 'receipt_claim_not_logged' and waivers.standing = 'active'
),

-- A lane that was logged against its declaration, until good turns showed that it no longer is.
mended as (
    select
        lane,
        cast(max(ended_at) as date) as mended_on
    from {{ ref('audit_lanewatch__breaches') }}
    where rule in ('dead_lane_is_alive', 'emits_mismatch')
    group by lane
    having count(ended_at) = count(*)
),

lanes as (
    select
        evidence.*,
        liveness.status,
        liveness.reason,
        known_dead.lane is not null as is_known_dead,
        waived_claims.lane is not null as is_claim_waived,
        mended.mended_on,
        evidence.log_rows + evidence.undated_rows as logged_rows,
        -- An undated receipt may date from before a declared lane died.
        case
            when not evidence.is_declared then evidence.receipt_claims
            when waived_claims.lane is null then evidence.receipt_rows
            else 0
        end as receipts,
        evidence.producer_count
        + case
            when evidence.producer_status = 'offered' or evidence.has_external_producer then 1
            else 0
        end as producers,
        -- A producer is there now, whenever the lane was last seen.
        case
            when evidence.producer_status not in ('found', 'external', 'offered')
                then evidence.last_seen_at
        end as evidence_at
    from {{ ref('int_lanewatch__lane_sources') }} as evidence
    inner join {{ ref('lanewatch', 'lane_liveness') }} as liveness on evidence.lane = liveness.lane
    left join mended on evidence.lane = mended.lane
    left join {{ ref('stg_lanewatch__known_dead_lanes') }} as known_dead
        on evidence.lane = known_dead.lane
    left join waived_claims on evidence.lane = waived_claims.lane
),

revived as (
    select known_dead.lane
    from {{ ref('stg_lanewatch__known_dead_lanes') }} as known_dead
    left join lanes on known_dead.lane = lanes.lane and lanes.emits = 'none'
    where lanes.lane is null
),

-- Only what was found is named: a build with no store has not counted 0 log rows.
sighted as (
    select
        *,
        logged_rows + receipts + producers as sighting_count,
        concat_ws(
            ' and ',
            case
                when logged_rows > 0 then {{ lanewatch.words('{logged_rows|log row|log rows}') }}
            end,
            case when receipts > 0 then {{ lanewatch.words('{receipts|receipt|receipts}') }} end,
            case when producers > 0 then {{ lanewatch.words('{producers|producer|producers}') }} end
        ) as sightings
    from lanes
)

select {{ lanewatch.finding('invalid_declaration', '{name}', '{fault}') }}
from {{ ref('audit_lanewatch__declaration_faults') }}

union all

select {{ lanewatch.finding(
    'undeclared_lane', '{lane}', '{lane} is in no registry, yet has {sightings}.',
    evidence='sighting_count', lane='lane'
) }}
from sighted
where status = 'undeclared'

union all

select {{ lanewatch.finding(
    'lane_without_producer', '{lane}',
    '{lane} is declared with emits = {emits}, and no code writes or mentions it.', lane='lane'
) }}
from lanes
where emits <> 'none' and producer_status = 'none'

union all

select {{ lanewatch.finding(
    'dead_lane_is_alive', '{lane}', '{lane} is declared with emits = none, yet has {sightings}.',
    evidence='sighting_count', lane='lane', seen_at='evidence_at'
) }}
from sighted
where
    emits = 'none' and sighting_count > 0
    and not coalesce(undated_rows = 0 and cast(evidence_at as date) <= mended_on, false)

union all

select {{ lanewatch.finding(
    'dead_set_changed', '{lane}', '{lane} is declared with emits = none, and is not a known dead lane.',
    lane='lane'
) }}
from lanes
where emits = 'none' and not is_known_dead

union all

select {{ lanewatch.finding(
    'dead_set_changed', '{lane}', '{lane} is a known dead lane, and is not declared with emits = none.',
    lane='lane'
) }}
from revived

union all

select {{ lanewatch.finding(
    'emits_mismatch', '{lane}', '{lane} is declared to reach only the receipt, yet has {log_rows|log row|log rows}.',
    evidence='log_rows', lane='lane', seen_at='last_seen_at'
) }}
from lanes
where emits = 'receipt' and status = 'live' and mended_on is null

union all

select {{ lanewatch.finding(
    'emits_mismatch', '{lane}',
    '{lane} is declared to reach the log, yet is only on {receipt_rows|receipt|receipts}.',
    evidence='receipt_rows', lane='lane', seen_at='last_seen_at'
) }}
from lanes
where emits = 'log' and status = 'receipt_only' and not is_claim_waived

union all

select {{ lanewatch.finding(
    'scan_blind_spot', '{lane}',
    '{lane} has {logged_rows|log row|log rows}, yet the scan found no trace of it, and so accuses no lane.',
    evidence='logged_rows', lane='lane', seen_at='last_seen_at'
) }}
from lanes
where is_blind_spot

union all

select {{ lanewatch.finding(
    'lane_always_empty', '{lane}', '{lane} has {log_rows|log row|log rows}, all of 0 characters.',
    evidence='log_rows', lane='lane', seen_at='last_seen_at'
) }}
from lanes
where reason = 'always_empty'
