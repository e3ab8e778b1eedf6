{{ lanewatch.rule_test('lane_off_but_seen') }}
