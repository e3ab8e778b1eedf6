{{ lanewatch.rule_test('lane_in_no_stack') }}
