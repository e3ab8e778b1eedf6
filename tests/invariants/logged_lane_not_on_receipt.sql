{{ lanewatch.rule_test('logged_lane_not_on_receipt') }}
