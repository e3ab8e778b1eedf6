{{ lanewatch.rule_test('lane_without_producer') }}
