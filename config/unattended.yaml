# yaml-language-server: $schema=rig.schema.json
# A rig that nobody sits beside: limits on heat, an alert, a log file and a dashboard.

algorithm: etchash
pools:
  - url: stratums://pool.example:5555
    user: WALLET  # your wallet address or pool account
    worker: ${HOSTNAME}

stagger_builds: true  # one DAG at a time, for a weak power supply
light_cache_limit: 500MiB  # of disk, for quick restarts

thermal:  # degrees Celsius
  pause_at: 80
  resume_at: 70
  memory_pause_at: 100  # and so resume at 85

healing:
  hang_timeout: 20s
  quarantine_time: 10m
  command: [logger, -p, user.alert, a card has failed]  # no shell runs it

api:
  bind: 4067  # a bare port is for this machine alone; 0.0.0.0:4067 opens it to the network
  hosts: ["${HOSTNAME}"]
  # token: ${ADIT_TOKEN}  # without one, the API is read-only

log:
  file: /var/log/adit/adit.log  # the systemd service can write there; a relative path starts beside this file
  format: json
  max_size: 10MiB
  max_files: 5
