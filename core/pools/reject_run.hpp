#pragma once

#include "algorithms/algorithm.hpp"
#include "pools/dialects/events.hpp"

#include <map>
#include <optional>
#include <string>

namespace adit::pools {

/// Watches for shares that a pool refuses one after another.
class RejectRun {
public:
    static constexpr int length_to_report = 5;

    /// Gives the commonest cause each time another length_to_report have been refused in a row.
    std::optional<RejectCause> record(const ShareAnswer& answer);

    /// The pool's words for the last refusal whose cause was `other`.
    const std::string& other_reason() const { return other_reason_; }

private:
    std::map<RejectCause, int> counts_;
    int length_ = 0;
    std::string other_reason_;
};

/// What a run with this cause probably means, and what to check.
std::string explain_run(RejectCause cause, algorithms::Algorithm algorithm, const std::string& other_reason);

}  // namespace adit::pools
