-- One row per measure. Of two that show one fault, the earlier speaks. See docs/alarms.md.
--   fault           What counts as one: `more` bad trials, `any` bad trial, a `silence` with no
--                   good trial, or a size that `grows`, `shrinks` or `moves` either way.
--   least_count     The bad trials, or the sizes, that it takes. With none, it raises no alarm.
--   least_change    The percent of the good trials that is lost, or by which a size changes.
--   least_evidence  A log likelihood ratio.
--   tolerated       The percent of bad trials that is a fault with no better past to compare with.
--   like_siblings   Whether a slice with no good trials, beside others that have them, is a fault.
--   outage_count    The bad trials in a row that can make an outage.

{{ config(materialized=lanewatch.view_or_ephemeral()) }}

{% set failing = lanewatch.setting('failing_percent') %}
{% set measures = [
    ['turns_without_lane', 'lane_went_quiet', 'Turns without the lane', 'percent',
        'silence', 20, 90, 13, none, false, 30],
    ['turns_without_required_lane', 'required_lane_missing', 'Turns without the lane', 'percent',
        'any', 1, 0, 0, 0, false, none],
    ['empty_rows', 'lane_went_empty', 'Rows that are empty', 'percent',
        'more', 12, 25, 15, none, true, none],
    ['failed_rows', 'lane_failing', 'Rows that failed', 'percent',
        'more', 4, 10, 14, failing, false, none],
    ['failed_runs', 'lane_failing', 'Runs that failed', 'percent',
        'more', 4, 10, 14, failing, false, none],
    ['repeated_error_calls', 'lane_failing', 'Results that repeat one error', 'percent',
        'more', 5, 40, 14, 50, false, none],
    ['error_text_calls', 'lane_failing', 'Results that read like an error', 'percent',
        'more', none, 40, 14, none, false, none],
    ['turns_with_lane_gone', 'lane_vanished', 'Turns on which the lane was gone', 'percent',
        'more', 10, 50, 14, 50, false, none],
    ['turns_asking_in_vain', 'lane_vanished', 'Turns that asked for it in vain', 'percent',
        'more', 5, 2, 11, 2, false, none],
    ['turns_without_offer', 'lane_vanished', 'Turns that did not offer the lane', 'percent',
        'more', none, 50, 14, none, false, none],
    ['garbled_calls', 'lane_garbled', 'Results that arrived unrendered', 'percent',
        'more', 3, 10, 11, 10, false, none],
    ['turns_with_garbled_system', 'lane_garbled', 'Turns with an unrendered object', 'percent',
        'more', 3, 10, 11, 10, false, none],
    ['cut_calls', 'lane_truncated', 'Results that were cut', 'percent',
        'more', 3, 10, 11, 10, false, none],
    ['truncated_rows', 'lane_truncated', 'Rows that were cut', 'percent',
        'any', 1, 0, 0, 0, false, none],
    ['dropped_calls', 'lane_not_delivered', 'Results that were dropped', 'percent',
        'more', 3, 10, 11, 5, false, 5],
    ['partial_calls', 'lane_not_delivered', 'Results that did not arrive whole', 'percent',
        'more', 8, 30, 14, none, false, none],
    ['unclear_calls', 'lane_not_delivered', 'Results that could not be followed', 'percent',
        'more', none, 50, 14, none, false, none],
    ['turns_losing_instructions', 'system_prompt_lost', 'Turns that lost their instructions', 'percent',
        'more', 4, 5, 11, 2, false, none],
    ['turns_without_instructions', 'system_prompt_lost', 'Turns without instructions', 'percent',
        'more', 10, 25, 14, none, false, none],
    ['turns_without_history', 'history_lost', 'Follow-ups without history', 'percent',
        'more', 5, 20, 12, 20, false, none],
    ['turns_repeating_history', 'history_repeated', 'Turns that repeat history', 'percent',
        'more', 4, 10, 12, 10, false, none],
    ['turns_with_cut_prompt', 'prompt_cut', 'Turns with a prompt that was cut', 'percent',
        'more', 4, 2, 11, 2, false, none],
    ['turns_with_failed_model', 'model_calls_failing', 'Turns on which the model failed', 'percent',
        'more', 4, 5, 14, 5, false, none],
    ['chars_per_turn', 'lane_size_shifted', 'Typical characters per turn', 'chars',
        'moves', 15, 70, 16, none, false, none],
    ['chars_per_row', 'lane_size_shifted', 'Typical characters per row', 'chars',
        'shrinks', 15, 70, 16, none, false, none],
    ['items_per_row', 'lane_size_shifted', 'Typical items per row', 'items',
        'shrinks', 15, 40, 16, none, false, none],
    ['damaged_turns', 'log_lossy', 'Turns that lost rows', 'percent',
        'more', 10, 5, 16, none, false, none],
    ['turns_with_lost_rows', 'log_lossy', 'Turns that ended and lost rows', 'percent',
        'more', 10, 5, 16, 8, false, none],
    ['traffic_without_saves', 'capture_went_quiet', 'Traffic that is no save', 'percent',
        'silence', 10, 100, 10, none, false, none],
    ['empty_saves', 'yield_dropped', 'Read saves that gave no memory', 'percent',
        'more', 6, 20, 12, none, true, 12],
    ['saves_without_memory', 'memories_stopped', 'Saves that led to no memory', 'percent',
        'more', 6, 20, 12, none, true, 12],
    ['memories_without_kind', 'memories_stopped', 'Memories of other kinds', 'percent',
        'silence', 20, 100, 13, none, true, none],
    ['traffic_without_memories', 'memories_stopped', 'Traffic that is no memory', 'percent',
        'silence', 10, 100, 10, none, false, none],
    ['barren_saves', 'never_yielded', 'Saves that led to no memory', 'percent',
        'any', 1, 0, 0, 0, false, none],
    ['saves_short_of_facts', 'facts_not_stored', 'Saves with fewer memories than facts', 'percent',
        'more', 8, 10, 14, none, false, none],
    ['memories_per_save', 'yield_jumped', 'Typical memories per save', 'memories',
        'grows', 8, 130, 16, none, false, none],
] %}
{% for measure in measures %}
    {% do measure.append(loop.index) %}
{% endfor %}

{{ lanewatch.literal_rows(
    {
        'measure': 'text', 'rule': 'text', 'label': 'text', 'unit': 'text', 'fault': 'text',
        'least_count': 'integer', 'least_change': 'integer', 'least_evidence': 'integer',
        'tolerated': 'decimal(9, 4)', 'like_siblings': 'boolean', 'outage_count': 'integer',
        'measure_place': 'integer',
    },
    measures
) }}
