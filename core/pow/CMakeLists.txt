adit_add_library(pow algorithm.cpp dataset.cpp epoch.cpp ethash.cpp hex.cpp keccak.cpp light_cache.cpp target.cpp)
