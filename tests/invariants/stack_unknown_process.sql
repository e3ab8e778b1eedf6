{{ lanewatch.rule_test('stack_unknown_process') }}
