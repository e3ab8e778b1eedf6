{{ lanewatch.rule_test('lane_size_shifted') }}
