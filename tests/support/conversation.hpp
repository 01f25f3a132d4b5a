// The pool's side of one connection, in each dialect: text in, text out.
#pragma once

#include "support/ledger.hpp"

namespace adit::test {

/// What all connections of a pool share.
struct PoolState {
    PoolOptions options;
    Ledger ledger;
    Terms terms;  ///< for the next job
    PoolRecord record;
    std::string share_refusal;
    std::string login_refusal;
};

/// Every function returns the lines to send, which may be none.
class Conversation {
public:
    static std::unique_ptr<Conversation> start(PoolState& pool, std::size_t connection);
    virtual ~Conversation() = default;

    /// Records a request and does no more.
    virtual void overhear(const std::string& request) = 0;
    virtual std::string answer(const std::string& request) = 0;
    /// Whether the pool closes the connection once the last answer is out.
    virtual bool hangs_up() const = 0;

    // A miner that has not logged in is told nothing.
    virtual std::string tell_job(const PoolJob& job) = 0;
    virtual std::string tell_terms(const Terms& terms) = 0;
    virtual std::string tell_redirect(const std::string& host, std::uint16_t port) = 0;
};

}  // namespace adit::test
