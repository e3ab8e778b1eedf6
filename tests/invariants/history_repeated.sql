{{ lanewatch.rule_test('history_repeated') }}
