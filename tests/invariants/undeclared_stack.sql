{{ lanewatch.rule_test('undeclared_stack') }}
