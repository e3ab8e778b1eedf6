{{ lanewatch.rule_test('receipt_missing') }}
