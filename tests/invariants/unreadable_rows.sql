{{ lanewatch.rule_test('unreadable_rows') }}
