#pragma once

#include <cstdio>
#include <cstdlib>

namespace adit::fuzz {

/// A broken rule is a crash, so that libFuzzer keeps the input.
inline void require(bool holds, const char* rule) {
    if (!holds) {
        std::fprintf(stderr, "broken rule: %s\n", rule);
        std::abort();
    }
}

}  // namespace adit::fuzz
