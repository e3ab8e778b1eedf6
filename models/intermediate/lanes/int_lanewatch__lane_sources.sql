-- One row per lane: what the source says of it. A live lane that the scan cannot find shows that
-- the scan is wrong, not the registry, so the scan then accuses no lane.

with lanes as (
    select * from {{ ref('int_lanewatch__lane_evidence') }}
),

files as (
    select * from {{ ref('stg_lanewatch__scan_files') }}
),

scan as (
    select
        {{ lanewatch.total("outcome in ('read', 'text_only', 'no_grammar')", 'file_count') }} > 0
            as has_run,
        {{ lanewatch.total("outcome in ('unreadable', 'missing_tree')") }} > 0 as has_holes
    from files
),

unmet_languages as (
    select language
    from files
    group by language
    having sum(file_count) = 0
),

injectors_out_of_reach as (
    select distinct lanes.lane
    from lanes
    inner join files
        on (
            lower(lanes.injector) like '%' || files.ending
            or lower(lanes.injector) like '%' || files.ending || ':%'
            or lower(lanes.injector) like '%' || files.ending || ' %'
            or lower(lanes.injector) like '%' || files.ending || '#%'
        )
    inner join unmet_languages on files.language = unmet_languages.language
),

flagged as (
    select
        lanes.*,
        -- The scan looks only for the names in the registry.
        scan.has_run and not lanes.is_declared_by_traces as has_run,
        scan.has_holes,
        scan.has_run and lanes.is_declared and lanes.log_rows + lanes.undated_rows > 0
        and lanes.producer_count + lanes.mention_count = 0 and not lanes.has_external_producer
        and not (lanes.is_offered or lanes.is_declared_by_traces) as is_blind_spot
    from lanes
    cross join scan
),

blind_spots as (
    select count(*) > 0 as is_any from flagged
    where is_blind_spot
)

select
    flagged.*,
    flagged.has_run and not (flagged.has_holes or blind_spots.is_any) as is_scan_complete,
    case
        when flagged.producer_count > 0 then 'found'
        when flagged.has_external_producer then 'external'
        when flagged.is_offered then 'offered'
        when not flagged.has_run then 'not_scanned'
        when flagged.mention_count > 0 then 'only_mentioned'
        when flagged.has_holes or blind_spots.is_any or injectors_out_of_reach.lane is not null
            then 'scan_incomplete'
        else 'none'
    end as producer_status
from flagged
cross join blind_spots
left join injectors_out_of_reach on flagged.lane = injectors_out_of_reach.lane
