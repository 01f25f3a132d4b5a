// Classic stratum: each job carries its target, and a share is the whole solution.
#pragma once

#include "pools/dialects/rpc_dialect.hpp"

namespace adit::pools {

/// KawPow's dialect differs only in what is protected here.
class Classic : public RpcDialect {
public:
    explicit Classic(DialectSettings given) : RpcDialect{std::move(given), {.jsonrpc_member = true}} {}

protected:
    void greet() override;
    /// Reads the epoch and any height from a job's [job, header, seed, target, clean, ...].
    virtual algorithms::Work read_position(const json::value& params) const;
    virtual std::string submitter() const { return settings().url.user; }

private:
    bool on_notification(const Message& message) final;
    Call share_call(const Share& share) const final;
    void take_job(const json::value& params);
};

}  // namespace adit::pools
