# yaml-language-server: $schema=rig.schema.json
# Solo mining against your own node, which needs no login: the node's settings say who is paid.

algorithm: etchash
pools:
  - url: http://127.0.0.1:8545
    poll_interval: 200ms  # how often to ask for work
