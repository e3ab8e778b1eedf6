{{ lanewatch.rule_test('lane_not_delivered') }}
