{{ lanewatch.rule_test('broken_link') }}
