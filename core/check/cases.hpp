// The conformance suite. It asks only for what plugin.h demands and what the plugin claims.
#pragma once

#include <chrono>
#include <functional>
#include <vector>

namespace adit::check {

class Session;

struct Case {
    const char* name;  ///< The name that users pass to --case.
    const char* rule;  ///< The rule of the ABI that a failure breaks, unless the failure names another.
    std::function<void(Session&)> run;  ///< It gets an open device, and throws Broken or Skipped.
};

using Cases = std::vector<Case>;

/// A case waits this long before it cancels a batch, so that the batch has begun.
inline constexpr std::chrono::milliseconds time_to_start(30);

inline constexpr const char* cancel_rule =
    "cancel() ends every pending batch of a lower generation, from any thread.";

// The groups of cases, in the order in which they run. A case that names no hash function uses the first one
// of the table that the plugin claims.

Cases basic_cases();
Cases dataset_cases();
Cases search_cases();
Cases known_answer_cases();
Cases cancel_cases();
Cases hash_function_cases();
Cases variant_cases();
Cases device_cases();

}  // namespace adit::check
