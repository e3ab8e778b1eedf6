{{ lanewatch.rule_test('scan_blind_spot') }}
