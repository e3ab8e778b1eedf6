-- What the alarms read, made from the tables turns, lane_rows, saves and nights. Each night of each
-- history is one install, with a stack and sources of its own, whose last day is the clock's eve.

create temp macro moment(at_day, last_day) as
    date_trunc('day', getvariable('clock')) + to_microseconds(cast((at_day - last_day - 1) * 864e8 as bigint));

create temp macro source_of(install_id, is_cron) as install_id || if(is_cron, '/cron', '/chat');
create temp macro slices_of(project) as '{"project":"' || project || '"}';

create or replace table int_lanewatch__turns as
select
    install_id, turn_id, install_id as stack, source_of(install_id, is_cron) as source,
    slices_of(project) as slices, version,
    cast(null as text) as model, moment("at", last_day) as first_at, first_at as last_at,
    if(is_damaged, 'unfinished', 'whole') as log_state, cast(null as text) as loss_reason,
    false as expects_receipt, lane_mask
from turns inner join nights using (history)
where "at" < last_day + 1;

create or replace table int_lanewatch__turn_parts as
select
    install_id, turn_id, 0 as word, lane_mask, false as is_later, false as is_traced, last_at,
    cast(last_at as date) as day
from int_lanewatch__turns;

create or replace table int_lanewatch__lane_bits as
select cast(range as text) as lane, 0 as word, 1 << range as lane_bit from range(62);

-- A lane's rows are summed by the hour in a night's last seven days, and by the day before those.
create temp table lane_sums as
select
    history, cast(lane as text) as lane, version, project, is_cron, floor("at") as day_number,
    floor("at" * 24) as hour, min("at") as first, max("at") as last, count(*) as row_count,
    count(*) filter (is_failed) as failed_rows, row_count - failed_rows as sized_rows,
    count(*) filter (chars = 0 and not is_failed) as contentless_rows,
    sized_rows - contentless_rows as rows_with_chars,
    sum(ln(nullif(chars, 0))) filter (not is_failed) as log_chars
from lane_rows
group by grouping sets (
    (history, lane, version, project, is_cron, day_number),
    (history, lane, version, project, is_cron, day_number, hour)
);

create temp view lane_nights as
select
    lane_sums.*, install_id, install_id as stack, source_of(install_id, is_cron) as source,
    slices_of(project) as slices, cast(null as text) as model, moment(first, last_day) as first_at,
    moment(last, last_day) as last_at, cast(first_at as date) as day, false as is_later,
    false as is_traced,
    last_day - day_number as age, cast(null as bigint) as truncated_rows, 0 as lost_chars,
    rows_with_chars as filled_turns, 0 as rows_with_items, 0e0 as log_items
from lane_sums inner join nights using (history)
where day_number <= last_day;

create or replace table int_lanewatch__event_days as from lane_nights where (hour is null) = (age >= 7);
create or replace table int_lanewatch__budgeted_uses as from lane_nights where hour is null and age < 35;

create or replace table int_lanewatch__save_evidence as
select
    install_id, save_id, install_id || '/' || source as source, version, cast(null as text) as model,
    moment("at", last_day) as saved_at, saved_at as read_at, links, memories,
    links = 'read' as is_read_to_end, if(links = 'read', facts, null) as facts_written,
    if(links = 'none', 0, memories) as live_count, 0 as retired_count, false as is_repeat,
    false as is_waiting, false as has_failed, false as has_unreadable_value
from saves inner join nights using (history)
where "at" < last_day + 1;

create or replace table int_lanewatch__memory_links as
select
    install_id, if(links = 'none', null, save_id) as save_id, saved_at + interval 10 second as created_at,
    links <> 'none' as has_save, links = 'none' as is_untraced, 'live' as standing
from int_lanewatch__save_evidence
where memories > 0;

create or replace table capture_outcomes as
select
    install_id, save_id,
    case when live_count > 0 then 'kept' when facts_written = 0 then 'nothing' else 'cant_tell' end as outcome,
    case when links = 'none' then 'no_key' when links = 'key' and live_count = 0 then 'no_read_marker' end as reason
from int_lanewatch__save_evidence;

delete from turn_reconciliation;
delete from receipt_log_gaps;
update audit_lanewatch__rules set is_checked = true;
