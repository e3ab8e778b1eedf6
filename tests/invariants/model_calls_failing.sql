{{ lanewatch.rule_test('model_calls_failing') }}
