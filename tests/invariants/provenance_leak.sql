{{ lanewatch.rule_test('provenance_leak') }}
