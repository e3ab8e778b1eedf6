{{ lanewatch.rule_test('extraction_stalled') }}
