{{ lanewatch.rule_test('fault_ended') }}
