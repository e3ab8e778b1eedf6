{{ lanewatch.rule_test('prompt_cut') }}
