{{ lanewatch.guarantees(
    'shifts',
    key=['install_id', 'measure', 'subject'],
    holds=[
        'since_at <= until_at and count_after > 0 and value_after is not null',
        "unit <> 'percent' or bad_after between 1 and count_after",
    ],
) }}
