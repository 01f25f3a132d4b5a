# A whole Prometheus configuration for a farm. The rules and the Grafana dashboard expect the job name "adit".
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["127.0.0.1:9093"]  # alertmanager.yml says where it sends them

scrape_configs:
  - job_name: adit
    static_configs:
      - targets: ["127.0.0.1:4067"]  # one for each rig
