# Prometheus alert rules for rigs scraped as the job "adit". A card that its owner has paused raises none.
groups:
  - name: adit
    rules:
      - alert: AditRigDown
        expr: up{job="adit"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer"

      - alert: AditNoPool
        expr: adit_group_has_pool == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has no pool for {{ $labels.algorithm }}"

      - alert: AditUnpaid
        expr: adit_group_is_paid == 0 and adit_group_has_pool == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} mines {{ $labels.algorithm }} for a pool that does not pay"

      # Over a window, since a quarantined card is retried and a hot one resumes.
      - alert: AditCardInTrouble
        expr: max_over_time(adit_device_state{state=~"quarantined|out_of_memory|too_hot|missing"}[5m]) == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }} is {{ $labels.state }}"

      - alert: AditCardNotMining
        expr: |
          sum by (instance, device) (adit_device_state{state=~"starting|idle|building"}) == 1
          unless on (instance) adit_group_has_pool == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }} has not mined for 15 minutes"

      # A card that has dropped off the bus is in no state at all once Adit restarts.
      - alert: AditCardMissing
        expr: |
          count by (instance) (adit_device_info)
          < max_over_time(count by (instance) (adit_device_info)[1d:5m])
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has fewer cards than earlier in the last day"

      - alert: AditCardRestarting
        expr: increase(adit_device_restarts_total[1h]) >= 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }} keeps restarting"

      - alert: AditWrongResults
        expr: increase(adit_device_wrong_results_total[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }} gives wrong results: check its overclock"

      - alert: AditHashrateDropped
        expr: |
          adit_device_hashes_per_second < 0.8 * quantile_over_time(0.5, adit_device_hashes_per_second[6h])
          and on (instance, device) adit_device_state{state="mining"} == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }} is a fifth or more below its usual rate"

      - alert: AditHashrateUnverified
        expr: adit_device_verified_hashes_per_second < 0.8 * adit_device_hashes_per_second
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }} claims more hashes than its results show"

      # 5 C below the default limits at which a card pauses.
      - alert: AditCardHot
        expr: |
          adit_device_temperature_celsius{part="core"} > 80
          or adit_device_temperature_celsius{part="memory"} > 100
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }} has its {{ $labels.part }} at {{ $value }} C"

      - alert: AditSharesLost
        expr: |
          (sum by (instance, pool) (increase(adit_pool_shares_total{result!="accepted"}[1h])) >= 5)
          / sum by (instance, pool) (increase(adit_pool_shares_total[1h])) > 0.05
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pool }} does not accept over 5% of the shares of {{ $labels.instance }}"
