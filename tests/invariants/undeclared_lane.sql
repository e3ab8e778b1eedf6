{{ lanewatch.rule_test('undeclared_lane') }}
