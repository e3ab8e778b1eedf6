{{ lanewatch.guarantees(
    'finding_evidence',
    key=['rule', 'subject', 'install_id', 'turn_id', 'save_id'],
    holds=['rule is not null and subject is not null', '(turn_id is null) <> (save_id is null)'],
) }}
