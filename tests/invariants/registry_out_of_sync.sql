{{ lanewatch.rule_test('registry_out_of_sync') }}
