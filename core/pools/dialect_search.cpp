#include "pools/dialect_search.hpp"

#include <algorithm>

namespace adit::pools {
namespace {

constexpr int tries_of_a_working_dialect = 3;
/// A pool may change its software, so after this many failed searches its refusals are tested again.
constexpr int searches_to_keep_refusals = 100;

}  // namespace

DialectSearch::DialectSearch(Protocol protocol, algorithms::Algorithm algorithm, KnownDialects known)
    : order_{dialects_of(protocol, algorithm)},
      known_{std::move(known)},
      tries_alone_{known_.working ? tries_of_a_working_dialect : 0} {
    restart();
}

void DialectSearch::restart() {
    untried_.clear();
    for (const auto dialect : order_) {
        untried_.push_back({dialect});
    }
    std::ranges::stable_sort(untried_, {}, [this](const Step& step) {
        return std::pair{step.dialect != known_.working, was_refused(step)};
    });
    failure_ = {};
    evidence_ = Evidence::none;
}

bool DialectSearch::has_more_to_try() const {
    return tries_alone_ == 0 && !untried_.front().second_try &&
           !std::all_of(untried_.begin() + 1, untried_.end(),
                        [this](const Step& step) { return was_refused(step); });
}

void DialectSearch::confirm() {
    known_.working = current();
    known_.refused.erase(current());
    tries_alone_ = tries_of_a_working_dialect;
    failed_searches_ = 0;
    restart();
}

bool DialectSearch::try_next(const Failure& failure, Progress progress) {
    if (order_.size() == 1 || failure.refused == Failure::Refused::wallet ||
        progress == Progress::told_of_no_work) {
        failure_ = failure;
        return false;
    }
    if (failure.refused == Failure::Refused::dialect) {
        known_.refused.insert(current());
        known_.working = known_.working == current() ? std::nullopt : known_.working;
        tries_alone_ = 0;
    } else if (tries_alone_ > 0) {
        tries_alone_ = failure.kind == Failure::Kind::no_work ? 0 : tries_alone_ - 1;
        failure_ = failure;
        return false;
    } else if (progress == Progress::logged_in) {
        known_.refused.erase(current());
    }
    note_for_report(failure, evidence_of(failure, progress));
    if (failure.kind == Failure::Kind::no_work && has_more_to_try()) {
        untried_.push_back({.dialect = current(), .second_try = true});
    }
    // What the pool refused before is worth another try only if it understands nothing else.
    if (evidence_ != Evidence::none) {
        untried_.erase(std::remove_if(untried_.begin() + 1, untried_.end(),
                                      [this](const Step& step) { return was_refused(step); }),
                       untried_.end());
    }
    if (untried_.size() > 1) {
        untried_.pop_front();
        return true;
    }
    if (++failed_searches_ == searches_to_keep_refusals) {
        failed_searches_ = 0;
        known_.refused.clear();
    }
    return false;
}

DialectSearch::Evidence DialectSearch::evidence_of(const Failure& failure, Progress progress) const {
    // eth-proxy's login is also its greeting, which a pool of another dialect may refuse in any words.
    if (failure.refused == Failure::Refused::login) {
        return current() == DialectKind::eth_proxy ? Evidence::refused_first_message
                                                   : Evidence::refused_login;
    }
    return progress == Progress::logged_in && failure.refused == Failure::Refused::nothing
               ? Evidence::logged_in
               : Evidence::none;
}

void DialectSearch::note_for_report(const Failure& failure, Evidence evidence) {
    if (evidence_ == Evidence::none && evidence == Evidence::none) {
        failure_.kind = failure.kind;
        failure_.reason += failure_.reason.empty() ? "no dialect worked: " : "; ";
        failure_.reason += std::string{name_of(current())} + " (" + failure.reason + ")";
    } else if (evidence >= evidence_) {
        evidence_ = evidence;
        failure_ = failure;
    }
}

}  // namespace adit::pools
