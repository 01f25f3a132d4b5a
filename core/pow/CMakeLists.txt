adit_add_library(pow algorithm.cpp dataset.cpp epoch.cpp ethash_chain.cpp hex.cpp kawpow_chain.cpp
    kawpow_program.cpp keccak.cpp light_cache.cpp proof.cpp target.cpp)

# Unoptimised, a light cache takes minutes, which would make every other build type useless.
target_compile_options(adit_pow PRIVATE -O2)
