{{ lanewatch.rule_test('yield_jumped') }}
