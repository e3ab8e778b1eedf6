{{ lanewatch.rule_test('system_prompt_lost') }}
