{{ lanewatch.rule_test('lane_over_budget') }}
