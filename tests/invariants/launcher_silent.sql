{{ lanewatch.rule_test('launcher_silent') }}
