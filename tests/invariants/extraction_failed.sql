{{ lanewatch.rule_test('extraction_failed') }}
