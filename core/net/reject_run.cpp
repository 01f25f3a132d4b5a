#include "net/reject_run.hpp"

#include <algorithm>

namespace adit::net {

std::optional<stratum::RejectCause> RejectRun::record(const stratum::ShareAnswer& answer) {
    if (answer.verdict == stratum::Verdict::accepted) {
        *this = {};
        return std::nullopt;
    }
    ++counts_[answer.cause];
    if (answer.cause == stratum::RejectCause::other) {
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

std::string explain_run(stratum::RejectCause cause, pow::Algorithm algorithm,
                        const std::string& other_reason) {
    const auto run = std::to_string(RejectRun::length_to_report) + " shares in a row were rejected";
    switch (cause) {
        case stratum::RejectCause::stale:
            return run + " as stale: the connection is probably slow, so try a nearer pool";
        case stratum::RejectCause::duplicate:
            return run + " as duplicates: a proxy or the pool probably gives two miners the same nonces";
        case stratum::RejectCause::login:
            return run + " for want of a login: check the user, worker and password";
        case stratum::RejectCause::other:
            return run + ", and the pool gives this reason: " + other_reason;
        case stratum::RejectCause::invalid:
            break;
    }
    return run + ", though each is valid for " + std::string{pow::name_of(algorithm)} +
           ": the pool probably mines another algorithm, so check --algo";
}

}  // namespace adit::net
