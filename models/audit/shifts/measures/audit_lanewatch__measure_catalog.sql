-- One row per measure: the rule that it raises, how it is judged, and how much that takes.
--   share    The share of bad trials rose, for any span of days.
--   silence  The same, for the span since the last good trial.
--   size     The typical size stepped up or down. `growth` is a step up.
--   fault    A bad trial is a finding by itself, so the measure only dates it.
-- The baseline needs least_days and least_trials, and the span least_count bad trials or sizes.
-- least_change is the percent of good trials lost, or the percent by which a size grew.
-- least_evidence is a log likelihood ratio. See docs/alarms.md.

{{ config(materialized='ephemeral') }}

{{ lanewatch.literal_rows(
    {
        'measure': 'text', 'rule': 'text', 'detector': 'text', 'unit': 'text', 'label': 'text',
        'least_days': 'integer', 'least_trials': 'integer', 'least_count': 'integer',
        'least_change': 'integer', 'least_evidence': 'integer',
    },
    [
        ['turns_without_lane', 'lane_went_quiet', 'silence', 'percent',
            'Turns without the lane', 1, 25, 10, 100, 13],
        ['empty_rows', 'lane_went_empty', 'share', 'percent',
            'Rows that are empty', 3, 20, 12, 40, 16],
        ['failed_rows', 'lane_failing', 'share', 'percent',
            'Rows that failed', 3, 20, 10, 10, 16],
        ['chars_per_turn', 'lane_size_shifted', 'size', 'chars',
            'Typical characters per turn', 5, 40, 15, 70, 16],
        ['truncated_rows', 'lane_truncated', 'fault', 'percent',
            'Rows that were cut', 0, 0, 1, 0, 0],
        ['turns_without_required_lane', 'required_lane_missing', 'fault', 'percent',
            'Turns without the lane', 0, 0, 1, 0, 0],
        ['damaged_turns', 'log_lossy', 'share', 'percent',
            'Turns that lost rows', 3, 20, 10, 5, 16],
        ['traffic_without_saves', 'capture_went_quiet', 'silence', 'percent',
            'Traffic from elsewhere', 14, 50, 10, 100, 20],
        ['days_without_saves', 'capture_went_quiet', 'silence', 'percent',
            'Busy days with no save', 5, 5, 3, 100, 9],
        ['empty_saves', 'yield_dropped', 'share', 'percent',
            'Read saves that gave no memory', 3, 20, 8, 40, 12],
        ['saves_without_memory', 'memories_stopped', 'share', 'percent',
            'Saves that led to no memory', 3, 20, 8, 40, 12],
        ['days_without_memories', 'memories_stopped', 'silence', 'percent',
            'Days with saves and no memory', 5, 5, 3, 100, 9],
        ['saves_short_of_facts', 'facts_not_stored', 'share', 'percent',
            'Saves with fewer memories than facts', 3, 20, 8, 10, 14],
        ['memories_per_save', 'yield_jumped', 'growth', 'memories',
            'Typical memories per save', 5, 20, 8, 130, 16],
    ]
) }}
