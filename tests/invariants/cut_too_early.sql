{{ lanewatch.rule_test('cut_too_early') }}
