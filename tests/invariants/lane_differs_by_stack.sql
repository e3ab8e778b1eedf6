{{ lanewatch.rule_test('lane_differs_by_stack') }}
