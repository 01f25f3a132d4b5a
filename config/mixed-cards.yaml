# yaml-language-server: $schema=rig.schema.json
# Rules for single cards. `adit devices` shows what each card is; later rules override earlier ones.

algorithm: etchash
pools:
  - url: stratums://pool.example:5555
    user: WALLET  # your wallet address or pool account
    worker: ${HOSTNAME}

devices:
  - match: {vendor: amd}
    backend: opencl  # in place of the plugin that Adit would choose
    options: {dataset_chunks: 2}

  - match: {max_memory: 4GB}  # too small for this DAG, so these cards mine Zano
    algorithm: progpowz
    pools:
      - url: stratum://other.example:3333
        user: WALLET  # your wallet address or pool account

  - match: {pci: "0000:03:00.0"}  # drives the display
    enabled: false

  - match: {uuid: 00000000-0000-0000-0000-0000000000cd, backend: cuda}  # one card, in whichever slot
    enabled: false

# More folders to load plugins from. A relative one starts beside this file.
# plugin_dirs: [plugins]
