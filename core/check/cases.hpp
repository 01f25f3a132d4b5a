// The conformance suite. It asks only for what plugin.h demands and what the plugin claims.
#pragma once

#include <span>

namespace adit::check {

class Session;

struct Case {
    const char* name;
    const char* rule;               ///< of the ABI, which a failure breaks unless it names another
    void (*run)(Session& session);  ///< gets the device open, and throws Broken or Skipped
};

/// All other cases rely on these.
std::span<const Case> basic_cases();

std::span<const Case> device_cases();
std::span<const Case> dataset_cases();
std::span<const Case> search_cases();

}  // namespace adit::check
