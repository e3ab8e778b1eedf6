{{ lanewatch.rule_test('lane_vanished') }}
