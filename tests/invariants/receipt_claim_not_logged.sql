{{ lanewatch.rule_test('receipt_claim_not_logged') }}
