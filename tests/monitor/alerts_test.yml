# For `promtool test rules`. Each rule fires for the rig or card that is faulty, and for no other.
rule_files: [../../monitoring/alerts.yml]

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="adit", instance="well"}', values: 1x120}
      - {series: 'up{job="adit", instance="off"}', values: 1x60 0x60}
      - {series: 'adit_group_has_pool{instance="well"}', values: 1x100 0x2 1x20}
      - {series: 'adit_group_has_pool{instance="offline"}', values: 0x120}
      - {series: 'adit_group_is_paid{instance="well"}', values: 1x100 0x2 1x20}
      - {series: 'adit_group_is_paid{instance="offline"}', values: 0x120}
      - {series: 'adit_group_has_pool{instance="cheated"}', values: 1x120}
      - {series: 'adit_group_is_paid{instance="cheated"}', values: 0x120}
      - {series: 'adit_device_info{instance="well", device="gpu0"}', values: 1x120}
      - {series: 'adit_device_info{instance="loose", device="gpu0"}', values: 1x120}
      - {series: 'adit_device_info{instance="loose", device="gpu1"}', values: 1x60}
      - {series: 'adit_device_state{instance="well", device="gpu0", state="mining"}', values: 1x120}
      - {series: 'adit_device_state{instance="well", device="gpu0", state="quarantined"}', values: 0x120}
      - {series: 'adit_device_state{instance="well", device="gpu1", state="paused"}', values: 1x120}
      - {series: 'adit_device_state{instance="offline", device="gpu0", state="idle"}', values: 1x120}
      - {series: 'adit_device_state{instance="sick", device="gpu0", state="quarantined"}', values: 1x118 0 0}
      - {series: 'adit_device_state{instance="sick", device="gpu1", state="starting"}', values: 1x120}
      - {series: 'adit_device_state{instance="sick", device="gpu2", state="mining"}', values: 1x120}
      - {series: 'adit_device_restarts_total{instance="well", device="gpu0"}', values: 0x100 1x20}
      - {series: 'adit_device_restarts_total{instance="sick", device="gpu1"}', values: 0+1x120}
      - {series: 'adit_device_wrong_results_total{instance="well", device="gpu0"}', values: 0x120}
      - {series: 'adit_device_wrong_results_total{instance="sick", device="gpu0"}', values: 0x100 1x20}
      - {series: 'adit_device_hashes_per_second{instance="well", device="gpu0"}', values: 100x120}
      - {series: 'adit_device_hashes_per_second{instance="well", device="gpu1"}', values: 100x90 0x30}
      - {series: 'adit_device_hashes_per_second{instance="sick", device="gpu2"}', values: 100x90 60x30}
      - {series: 'adit_device_verified_hashes_per_second{instance="well", device="gpu0"}', values: 95x120}
      - {series: 'adit_device_verified_hashes_per_second{instance="sick", device="gpu2"}', values: 30x120}
      - {series: 'adit_device_temperature_celsius{instance="well", device="gpu0", part="memory"}', values: 90x120}
      - {series: 'adit_device_temperature_celsius{instance="sick", device="gpu2", part="core"}', values: 83x120}
      - {series: 'adit_pool_shares_total{instance="well", pool="p", result="accepted"}', values: 0+100x120}
      - {series: 'adit_pool_shares_total{instance="well", pool="p", result="stale"}', values: 0+1x120}
      - {series: 'adit_pool_shares_total{instance="sick", pool="p", result="accepted"}', values: 0+5x120}
      - {series: 'adit_pool_shares_total{instance="sick", pool="p", result="rejected"}', values: 0+1x120}
    promql_expr_test:
      - expr: count by (alertname, instance, device) (ALERTS{alertstate="firing"})
        eval_time: 2h
        exp_samples:
          - {value: 1, labels: '{alertname="AditRigDown", instance="off"}'}
          - {value: 1, labels: '{alertname="AditNoPool", instance="offline"}'}
          - {value: 1, labels: '{alertname="AditUnpaid", instance="cheated"}'}
          - {value: 1, labels: '{alertname="AditCardInTrouble", instance="sick", device="gpu0"}'}
          - {value: 1, labels: '{alertname="AditCardNotMining", instance="sick", device="gpu1"}'}
          - {value: 1, labels: '{alertname="AditCardMissing", instance="loose"}'}
          - {value: 1, labels: '{alertname="AditCardRestarting", instance="sick", device="gpu1"}'}
          - {value: 1, labels: '{alertname="AditWrongResults", instance="sick", device="gpu0"}'}
          - {value: 1, labels: '{alertname="AditHashrateDropped", instance="sick", device="gpu2"}'}
          - {value: 1, labels: '{alertname="AditHashrateUnverified", instance="sick", device="gpu2"}'}
          - {value: 1, labels: '{alertname="AditCardHot", instance="sick", device="gpu2"}'}
          - {value: 1, labels: '{alertname="AditSharesLost", instance="sick"}'}
