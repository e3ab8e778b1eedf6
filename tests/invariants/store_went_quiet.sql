{{ lanewatch.rule_test('store_went_quiet') }}
