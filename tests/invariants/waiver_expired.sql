{{ lanewatch.rule_test('waiver_expired') }}
