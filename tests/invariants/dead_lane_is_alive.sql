{{ lanewatch.rule_test('dead_lane_is_alive') }}
