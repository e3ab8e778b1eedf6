{{ lanewatch.rule_test('lane_failing') }}
