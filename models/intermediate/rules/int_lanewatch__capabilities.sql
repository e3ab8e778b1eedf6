-- One row per thing that a rule can need, and whether this build has it.

{% set health = ref('lanewatch', 'source_health') %}
{% set inputs = ref('stg_lanewatch__inputs') %}
{% set days = ref('int_lanewatch__event_days') %}
{% set lanes = ref('int_lanewatch__lane_sources') %}
{% set stacks = ref('stg_lanewatch__stacks') %}
{% set required = ref('stg_lanewatch__required_lanes') %}
{% set cuts = ref('int_lanewatch__key_cuts') %}
{% set event_columns = inputs ~ " where input = 'events' and status = 'loaded' and " %}

{# need: (what to say without it, the rows of which any one meets it) #}
{% set needs = {
    'stores': ('No store is configured.', [inputs ~ " where status <> 'not_configured'"]),
    'anything_to_read': ('No store or source tree is configured.', [
        inputs ~ " where status <> 'not_configured'", ref('stg_lanewatch__scan_files'),
    ]),
    'rows': ('No input has a row.', [health ~ " where status = 'ok'"]),
    'registry_files': ('No registry file is read in this build.', [ref('stg_lanewatch__registry_rows')]),
    'declarations': ('No lane, stack or process is declared, and no seed is at fault.', [
        ref('stg_lanewatch__lanes'), stacks, ref('stg_lanewatch__processes'),
        ref('int_lanewatch__declaration_faults'),
    ]),
    'lanes': ('No lane is declared.', [lanes ~ ' where is_declared']),
    'known_dead_lanes': ('The project has no known_dead_lanes seed.', [
        lanes ~ ' where ' ~ (lanewatch.seed_name('known_dead_lanes') is not none),
    ]),
    'budgets': ('No lane has a budget that its rows can be measured against.', [
        ref('int_lanewatch__budgeted_uses')
        ~ ' where is_over_budget or (budget_limit is not null and is_over_budget is not null)',
    ]),
    'stacks': ('No stack is declared.', [stacks]),
    'stack_terms': ('No stack is declared, and no lane is required.', [stacks, required]),
    'processes': ('No process is declared.', [ref('stg_lanewatch__processes')]),
    'required_lanes': ('No lane is required in seeds/required_lanes.csv.', [required]),
    'receipt_sources': ('No source writes receipts in seeds/entry_paths.csv.', [
        ref('stg_lanewatch__entry_paths') ~ ' where writes_receipts',
    ]),
    'declared_cuts': ('No cut is declared for a key that has rows.', [
        cuts ~ ' where declared_cut_at is not null and rows_with_key + rows_without_key > 0',
    ]),
    'scan': ('No source was scanned.', [
        ref('stg_lanewatch__scan_files') ~ " where file_count > 0 and outcome <> 'unreadable'",
    ]),
    'complete_scan': ('The scan missed a live lane, or could not read all of the source.', [
        lanes ~ ' where is_scan_complete',
    ]),
    'lane_evidence': ('There is no log, receipt or source to look in.', [
        health ~ " where input in ('events', 'receipts') and status = 'ok'", lanes ~ ' where has_run',
    ]),
    'log': ('The log has no dated row of any lane.', [days ~ ' where lane is not null and day is not null and not is_later']),
    'sizes': ('The log has no sizes.', [event_columns ~ "present_columns like '%chars%'"]),
    'states': ('The log has no states.', [
        event_columns ~ "(present_columns like '%state%' or present_columns like '%meta%')",
    ]),
    'turns': ('No event names a turn.', [ref('int_lanewatch__turns')]),
    'finished_turns': ('Turns start and none is whole. If they do end, map their kind under values.kind.end.', [
        ref('int_lanewatch__turns') ~ " where log_state = 'whole'",
        days ~ " having not bool_or(event_type = 'start')",
    ]),
    'attribution': ('No event belongs to a stack: see seeds/entry_paths.csv.', [
        days ~ ' where stack is not null and not is_later',
    ]),
    'receipts': ('No receipt names a turn.', [cuts ~ " where key = 'receipt_turn' and rows_with_key > 0"]),
    'receipt_lanes': ('No receipt could be compared with the log.', [
        ref('lanewatch', 'turn_reconciliation') ~ " where status in ('match', 'gap')",
    ]),
    'keys': ('No key was ever written.', [cuts ~ ' where rows_with_key > 0']),
    'memory_key': ('No memory records its save.', [cuts ~ " where key = 'memory_source' and rows_with_key > 0"]),
    'saves': ('There are no saves.', [health ~ " where input = 'saves' and status = 'ok'"]),
    'extractions': ('There is no extraction queue.', [health ~ " where input = 'extractions' and status = 'ok'"]),
    'read_markers': ('The record of what was read is absent, or a part of it is.', [
        ref('int_lanewatch__save_evidence') ~ ' where has_read_marker and (not is_read_record_partial or waiting_since is not null)',
    ]),
    'lane_baseline': ('No lane has a baseline of 50 whole turns in one stack.', [
        ref('int_lanewatch__lane_silences') ~ ' where is_quiet is not null',
    ]),
    'capture_baseline': ('No source has dated saves on 5 days that had turns or saves from elsewhere.', [
        ref('int_lanewatch__source_alarms') ~ ' where is_quiet is not null',
    ]),
    'yield_baseline': ('No source has a week of saves, 50 or more and up to its latest, whose outcome is known.', [
        ref('int_lanewatch__source_alarms') ~ ' where has_dropped is not null',
    ]),
} %}

{% for need, (without_it, proofs) in needs.items() %}
    select
        '{{ need }}' as need,
        {{ lanewatch.literal(without_it) }} as without_it,
        false
        {% for proof in proofs %}
            or exists (select 1 from {{ proof }})
        {% endfor %}
            as is_met
    {{ 'union all' if not loop.last }}
{% endfor %}
