{{ lanewatch.rule_test('entrypoint_in_many_stacks') }}
