#pragma once

#include "pow/algorithm.hpp"
#include "stratum/events.hpp"

#include <map>
#include <optional>
#include <string>

namespace adit::net {

/// Watches for shares that a pool refuses one after another.
class RejectRun {
public:
    static constexpr int length_to_report = 5;

    /// Gives the commonest cause each time another length_to_report have been refused in a row.
    std::optional<stratum::RejectCause> record(const stratum::ShareAnswer& answer);

private:
    std::map<stratum::RejectCause, int> counts_;
    int length_ = 0;
};

/// What a run with this cause probably means, and what to check.
std::string explain_run(stratum::RejectCause cause, pow::Algorithm algorithm);

}  // namespace adit::net
