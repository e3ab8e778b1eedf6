{{ lanewatch.rule_test('dead_set_changed') }}
