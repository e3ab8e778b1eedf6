{{ lanewatch.rule_test('facts_not_stored') }}
