{{ lanewatch.rule_test('history_lost') }}
