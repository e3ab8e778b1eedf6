{{ lanewatch.rule_test('log_lossy') }}
