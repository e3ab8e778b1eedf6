{{ lanewatch.rule_test('process_in_no_stack') }}
