#pragma once

#include "algorithms/work.hpp"

#include <list>
#include <map>
#include <random>

namespace adit::mining {

struct Lease {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
};

/// Hands out each nonce of a header at most once, whatever jobs, extranonces, reconnections and worker
/// restarts come between.
class NonceLedger {
public:
    /// A header that was last used this many headers ago is forgotten.
    static constexpr std::size_t max_headers = 4096;

    explicit NonceLedger(std::uint64_t seed) : random_(seed) {}

    /// Gives up to wanted nonces inside the extranonce, or none once all of those are spent.
    Lease lease(const Hash256& header, const algorithms::Extranonce& extranonce, std::uint64_t wanted);

private:
    struct HeaderRecord {
        Hash256 header{};
        std::uint64_t start = 0;  ///< It is random, so that other rigs and runs search elsewhere.
        std::map<std::uint64_t, std::uint64_t> spent;  ///< Maps a range's first nonce to its last.
    };

    HeaderRecord& record_of(const Hash256& header);
    static Lease first_gap(const HeaderRecord& record, std::uint64_t from, std::uint64_t last,
                           std::uint64_t wanted);
    static void spend(HeaderRecord& record, Lease lease);

    std::mt19937_64 random_;
    std::list<HeaderRecord> records_;  ///< The latest comes first.
    std::map<Hash256, std::list<HeaderRecord>::iterator> index_;
};

}  // namespace adit::mining
