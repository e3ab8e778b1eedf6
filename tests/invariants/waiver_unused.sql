{{ lanewatch.rule_test('waiver_unused') }}
