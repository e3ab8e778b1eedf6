{{ lanewatch.rule_test('lane_went_empty') }}
