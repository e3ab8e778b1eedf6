{{ lanewatch.rule_test('emits_mismatch') }}
