{{ lanewatch.rule_test('never_yielded') }}
