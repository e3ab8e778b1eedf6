-- One row per source of events. Where two rows disagree, neither is believed.

with declared as (
    {{ lanewatch.seed_rows('entry_paths') }}
),

parsed as (
    select
        source,
        stack,
        writes_receipts as flag_text,
        {{ lanewatch.parse_flag('writes_receipts') }} as writes_receipts
    from declared
    where source is not null
)

select
    source,
    case when count(distinct stack) = 1 then min(stack) end as stack,
    case
        when count(distinct writes_receipts) = 1 then bool_or(writes_receipts)
    end as writes_receipts,
    count(distinct stack) > 1 or count(distinct writes_receipts) > 1 as is_contradictory,
    count(flag_text) > count(writes_receipts) as is_unreadable
from parsed
group by source
