# yaml-language-server: $schema=rig.schema.json
# One pool, every card. Put in your own pool and wallet, then:
#   adit config check minimal.yaml
#   adit mine -c minimal.yaml

algorithm: etchash  # or a coin's ticker; `adit algorithms` lists them
pools:
  - url: stratum://pool.example:4444  # stratum:// finds the pool's dialect; stratums:// does so over TLS
    user: WALLET  # your wallet address or pool account
    worker: ${HOSTNAME}
