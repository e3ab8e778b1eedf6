{{ lanewatch.rule_test('launcher_in_no_stack') }}
