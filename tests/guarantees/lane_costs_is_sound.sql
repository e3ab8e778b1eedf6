{{ lanewatch.guarantees(
    'lane_costs',
    key=['stack', 'lane'],
    holds=['coalesce(prompt_share, 0) between 0 and 1', 'coalesce(definition_chars, 0) <= coalesce(chars, 0)'],
) }}
