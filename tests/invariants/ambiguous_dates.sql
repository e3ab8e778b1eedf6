{{ lanewatch.rule_test('ambiguous_dates') }}
