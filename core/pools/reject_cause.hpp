// What a pool means by the words and the code of an error.
#pragma once

#include "pools/dialects/events.hpp"

#include <string_view>

namespace adit::pools {

/// Why a pool refused a share. Its words count before its code, since pools do not agree on codes.
RejectCause reject_cause(std::int64_t code, std::string_view words);

/// The pool does not know the method, or does not expect it in its own dialect.
bool says_unknown_method(std::int64_t code, std::string_view words);

/// The pool has read the login, and objects to the wallet in it.
bool says_wrong_wallet(std::string_view words);

bool says_no_work_yet(std::string_view words);

}  // namespace adit::pools
