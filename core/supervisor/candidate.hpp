#pragma once

#include "farm/verify.hpp"

#include <adit/plugin.h>

namespace adit::supervisor {

inline farm::Candidate candidate_of(const adit_hit& hit) {
    return {hit.nonce, std::to_array(hit.mix_hash)};
}

}  // namespace adit::supervisor
