{{ lanewatch.rule_test('lane_truncated') }}
