{{ lanewatch.rule_test('lane_garbled') }}
