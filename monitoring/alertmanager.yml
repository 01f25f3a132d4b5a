# A whole Alertmanager configuration for a farm. Keep one receiver below, and put your own URL or token into it.
# The file then holds a secret, so let only Alertmanager's user read it.
route:
  receiver: owner
  group_by: [instance]  # one message for each rig, however many of its cards fail
  group_wait: 30s
  group_interval: 5m
  repeat_interval: 12h  # a reminder, while the trouble lasts

# A card that has stopped is also slow and hot, which needs no message of its own.
inhibit_rules:
  - source_matchers: ['alertname="AditCardInTrouble"']
    target_matchers: ['severity="warning"', 'device!=""']
    equal: [instance, device]

receivers:
  - name: owner
    discord_configs:
      - webhook_url: https://chat.example/your-webhook
        message: "{{ range .Alerts }}{{ .Status }}: {{ .Annotations.summary }}\n{{ end }}"
    # slack_configs:
    #   - api_url: https://chat.example/your-webhook
    #     send_resolved: true
    #     text: "{{ range .Alerts }}{{ .Status }}: {{ .Annotations.summary }}\n{{ end }}"
    # telegram_configs:
    #   - api_url: https://api.telegram.org
    #     bot_token: your-token
    #     chat_id: 123456789
    #     parse_mode: HTML
    #     message: "{{ range .Alerts }}{{ .Status }}: {{ .Annotations.summary }}\n{{ end }}"
    # webhook_configs:
    #   - url: https://hooks.example/your-own-program
