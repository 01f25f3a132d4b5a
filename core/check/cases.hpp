// The conformance suite. It asks only for what plugin.h demands and what the plugin claims.
#pragma once

#include "algorithms/algorithm.hpp"

#include <functional>
#include <string>
#include <vector>

namespace adit::check {

class Session;

struct Case {
    const char* name;  ///< The name that users pass to --case.
    const char* rule;  ///< The rule of the ABI that a failure breaks, unless the failure names another.
    std::function<void(Session&)> run;  ///< It gets an open device, and throws Broken or Skipped.
    bool is_on_request = false;         ///< It is slow or adds little, so it runs only if --case matches it.
};

using Cases = std::vector<Case>;

/// Returns the first row of the table that has this function.
const algorithms::Row& row_of(const algorithms::HashFunction* function);

/// Whether an earlier function of the table is of the same family, and differs only in its parameters.
bool is_later_variant(const algorithms::HashFunction* function);

/// Makes a case for one function. Its name goes in place of the {} in the pattern. A later variant's is on
/// request, since each may cost a plugin several compilations.
Case case_for(const algorithms::HashFunction* function, const std::string& pattern, const char* rule,
              void (*run)(const algorithms::HashFunction*, Session&));

/// The general case cancel.during, which each hash function also gets. A null function means the default.
void cancels_pending_batches(const algorithms::HashFunction* function, Session& session);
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
Cases table_cases();
Cases variant_cases();
Cases partial_cases();
Cases device_cases();

}  // namespace adit::check
