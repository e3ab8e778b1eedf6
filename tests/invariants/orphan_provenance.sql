{{ lanewatch.rule_test('orphan_provenance') }}
