{{ lanewatch.rule_test('capture_went_quiet') }}
