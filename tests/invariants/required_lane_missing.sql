{{ lanewatch.rule_test('required_lane_missing') }}
