{{ lanewatch.rule_test('memories_stopped') }}
