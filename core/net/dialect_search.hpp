#pragma once

#include "stratum/dialect.hpp"

#include <string>
#include <vector>

namespace adit::net {

/// Which dialect to try next with one pool.
class DialectSearch {
public:
    DialectSearch(stratum::Protocol protocol, pow::Algorithm algorithm)
        : order_{stratum::dialects_of(protocol, algorithm)} {}

    /// Begins an attempt with the dialect that last worked, else with the scheme's first.
    void restart();

    stratum::DialectKind current() const { return order_[index_]; }

    /// The current dialect gave a job.
    void confirm();

    /// The pool was reached, but gave no job. Returns false if the attempt has no other dialect to try.
    bool try_next(const std::string& reason);

    /// Why the attempt failed, once try_next() has returned false.
    const std::string& reasons() const { return reasons_; }

private:
    std::vector<stratum::DialectKind> order_;
    std::size_t index_ = 0;
    /// An outage can look like a wrong dialect, and pools ban for wrong greetings. So a dialect that has
    /// worked is tried alone for this many more attempts.
    int trust_ = 0;
    std::string reasons_;
};

}  // namespace adit::net
