{{ lanewatch.rule_test('lane_may_have_stopped') }}
