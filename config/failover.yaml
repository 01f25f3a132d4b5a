# yaml-language-server: $schema=rig.schema.json
# Pools in order of preference. Adit moves down the list when one fails, and returns when it works again.

algorithm: etchash
pools:
  - &first
    url: stratum2+tls://eu.pool.example:5555
    user: WALLET  # your wallet address or pool account
    worker: ${HOSTNAME}
    password: x  # or ${POOL_PASSWORD}, to take it from the environment
    redirect_hosts: [eu2.pool.example]  # where else the pool may send this rig
    # These are the defaults.
    timeouts: {connect: 10s, response: 10s, no_work: 3m}
    retry_delay: 1s
    return_interval: 1m
    report_hashrate: true

  - <<: *first  # the same settings at another address
    url: stratum2+tls://us.pool.example:5555
    proxy: socks5://127.0.0.1:1080

  # A pool with a self-signed certificate: trust that one certificate, or its issuer by ca_file.
  - url: stratum1+tls://backup.example:8009
    user: WALLET  # your wallet address or pool account
    fingerprint: 00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff
    # ca_file: backup-ca.pem

log:
  level: info  # debug, info, warning or error
  status_interval: 30s
