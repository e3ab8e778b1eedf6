{{ lanewatch.rule_test('lane_always_empty') }}
