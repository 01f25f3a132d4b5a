#include "net/dialect_search.hpp"

#include <algorithm>

namespace adit::net {

void DialectSearch::restart() {
    index_ = 0;
    reasons_.clear();
}

void DialectSearch::confirm() {
    const auto found = order_.begin() + static_cast<std::ptrdiff_t>(index_);
    std::rotate(order_.begin(), found, found + 1);
    trust_ = 3;
    restart();
}

bool DialectSearch::try_next(const std::string& reason) {
    if (order_.size() == 1 || trust_ > 0) {
        trust_ = std::max(trust_ - 1, 0);
        reasons_ = reason;
        return false;
    }
    reasons_ += index_ == 0 ? "no dialect worked: " : "; ";
    reasons_ += std::string{stratum::name_of(current())} + " (" + reason + ")";
    if (index_ + 1 == order_.size()) {
        return false;
    }
    ++index_;
    return true;
}

}  // namespace adit::net
