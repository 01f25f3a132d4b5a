#include "pools/reject_run.hpp"

#include <algorithm>

namespace adit::pools {

std::optional<RejectCause> RejectRun::record(const ShareAnswer& answer) {
    if (answer.verdict == Verdict::accepted) {
        *this = {};
        return std::nullopt;
    }
    ++counts_[answer.cause];
    if (answer.cause == RejectCause::other) {
        other_reason_ = answer.reason;
    }
    if (++length_ < length_to_report) {
        return std::nullopt;
    }
    const auto cause = std::ranges::max_element(counts_, {}, &decltype(counts_)::value_type::second)->first;
    counts_.clear();
    length_ = 0;
    return cause;
}

std::string explain_run(RejectCause cause, algorithms::Algorithm algorithm, const std::string& other_reason) {
    const auto run = std::to_string(RejectRun::length_to_report) + " shares in a row were rejected";
    switch (cause) {
        case RejectCause::stale:
            return run + " as stale: the connection is probably slow, so try a nearer pool";
        case RejectCause::duplicate:
            return run + " as duplicates: a proxy or the pool probably gives two miners the same nonces";
        case RejectCause::login:
            return run + " for want of a login: check the user, worker and password";
        case RejectCause::other:
            return run + ", and the pool gives this reason: " + other_reason;
        case RejectCause::invalid:
            break;
    }
    return run + ", though each is valid for " + std::string{algorithm.name()} +
           ": the pool probably mines another algorithm, so check --algo";
}

}  // namespace adit::pools
