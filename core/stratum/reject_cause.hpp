#pragma once

#include "stratum/events.hpp"

#include <string_view>

namespace adit::stratum {

/// Why a pool refused a share. Its words count before its code, since pools do not agree on codes.
RejectCause reject_cause(std::int64_t code, std::string_view words);

}  // namespace adit::stratum
