// A scripted pool's jobs, and its judgement of shares for them.
#pragma once

#include "algorithms/algorithm.hpp"
#include "algorithms/dataset.hpp"
#include "algorithms/epoch.hpp"
#include "support/scripted_pool.hpp"

#include <deque>
#include <map>
#include <set>
#include <vector>

namespace adit::test {

/// What a pool sets apart from its jobs.
struct Terms {
    double hashes_per_share = 0;
    std::string extranonce;

    /// In the unit of EthereumStratum/1.0.0.
    double difficulty() const { return hashes_per_share * 0xffff / 0x1p48; }
    Hash256 target() const;
};

struct PoolJob {
    std::string id;
    Hash256 header{};
    Hash256 seed{};
    algorithms::Algorithm algorithm = algorithms::Algorithm("ethash");
    std::uint64_t block = 0;
    algorithms::Epoch epoch;
    Terms terms;
    bool clean = true;
    std::vector<std::uint8_t> long_header{};  ///< empty unless the hash takes a whole block header
};

/// A share as the miner gave it. Dialects leave out different parts.
struct Claim {
    std::optional<std::string> job;
    std::optional<Hash256> header;
    std::optional<Hash256> mix_hash;
    std::string nonce;      ///< hex digits; a miner that gives no mix hash leaves the extranonce out too
    bool is_whole = false;  ///< the nonce has the extranonce although there is no mix hash
};

/// Built once in a process. Any thread.
const algorithms::LightDataset& shared_dataset(algorithms::Algorithm algorithm,
                                               const algorithms::Epoch& epoch);

/// Tries every nonce that the job's extranonce leaves.
std::size_t count_solutions(const PoolJob& job);

class Ledger {
public:
    explicit Ledger(const PoolOptions& options);

    const PoolJob& add_job(std::uint64_t block, const Terms& terms, const JobOptions& options);

    /// Null before the first.
    const PoolJob* current() const { return jobs_.empty() ? nullptr : &jobs_.back(); }

    JudgedShare judge(const Claim& claim);
    std::size_t count_wrong_among_unhashed() const;

private:
    struct Unhashed {
        Claim claim;
        const PoolJob* job;
        std::uint64_t nonce;
    };

    std::optional<std::size_t> find(const Claim& claim) const;

    algorithms::Algorithm algorithm_;
    bool recomputes_later_;
    std::vector<Unhashed> unhashed_;
    std::uint64_t salt_;
    std::deque<PoolJob> jobs_;
    std::size_t first_live_job_ = 0;
    std::map<Hash256, std::size_t> last_job_of_header_;
    std::set<std::pair<Hash256, std::uint64_t>> seen_;
};

}  // namespace adit::test
