{{ lanewatch.rule_test('input_missing') }}
