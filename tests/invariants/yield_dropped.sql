{{ lanewatch.rule_test('yield_dropped') }}
