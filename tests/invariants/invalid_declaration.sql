{{ lanewatch.rule_test('invalid_declaration') }}
