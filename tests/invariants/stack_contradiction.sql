{{ lanewatch.rule_test('stack_contradiction') }}
