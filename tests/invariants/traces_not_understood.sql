{{ lanewatch.rule_test('traces_not_understood') }}
