{{ lanewatch.rule_test('outage') }}
