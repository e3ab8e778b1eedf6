{{ lanewatch.rule_test('launcher_wrong_stack') }}
