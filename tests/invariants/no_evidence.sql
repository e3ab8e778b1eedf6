{{ lanewatch.rule_test('no_evidence') }}
