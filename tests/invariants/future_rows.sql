{{ lanewatch.rule_test('future_rows') }}
