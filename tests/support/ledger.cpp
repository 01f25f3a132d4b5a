#include "support/ledger.hpp"

#include "algorithms/algorithm.hpp"
#include "algorithms/target.hpp"
#include "base/hash.hpp"
#include "os/disk_cache.hpp"

#include <array>
#include <atomic>
#include <mutex>
#include <random>
#include <span>

namespace adit::test {
namespace {

/// Each pool of a process gets headers of its own, and the same ones in every run.
std::uint64_t next_salt() {
    static std::atomic<std::uint64_t> pools = 0;
    return ++pools << 32U;
}

Hash256 made_up_header(std::uint64_t seed) {
    std::mt19937_64 random(seed);
    Hash256 header{};
    std::ranges::generate(header, [&] { return static_cast<std::uint8_t>(random()); });
    return header;
}

/// Iron Fish's header has 32 bytes of the pool's choice, the height, and at its end the place of the nonce.
std::vector<std::uint8_t> long_header_of(const Hash256& start, std::uint64_t block, std::size_t bytes) {
    if (bytes == start.size()) {
        return {};
    }
    std::vector<std::uint8_t> header(bytes);
    std::ranges::copy(start, header.begin());
    for (std::size_t i = 0; i < 4; ++i) {
        header.at(start.size() + i) = static_cast<std::uint8_t>(block >> (8 * i));
    }
    return header;
}

/// Each test is a process, and would spend half a second on this. So the pools of one build share theirs on
/// disk. The miner under test never sees these files.
std::vector<Hash512> light_cache_of(const algorithms::Epoch& epoch) {
    const os::DiskCache disk(ADIT_TEST_CACHE, "pools", 512 << 20);
    const Hash256 seed = algorithms::seed_of(epoch);
    std::vector<Hash512> items(algorithms::light_cache_items(epoch));
    const std::span bytes(reinterpret_cast<char*>(items.data()), items.size() * sizeof(Hash512));

    // A small cache stands for the seed and for the code, so that a change to either finds no old file.
    std::array<Hash512, 61> sample{};
    algorithms::build_light_cache(sample, seed);
    const std::string key = to_hex(sample.back()) + " " + std::to_string(items.size());

    if (disk.load_into(key, bytes) != os::DiskCache::Lookup::found) {
        algorithms::build_light_cache(items, seed);
        static_cast<void>(disk.store(key, {bytes.data(), bytes.size()}));
    }
    return items;
}

std::string flaw_in(const Claim& claim, const PoolJob& job, std::uint64_t nonce) {
    if (claim.header && claim.header != job.header) {
        return "wrong header";
    }
    const algorithms::HashResult result = job.algorithm.hash_function().hash(
        shared_dataset(job.algorithm, job.epoch), {job.header, job.block, nonce, job.long_header});
    if (claim.mix_hash && claim.mix_hash != result.mix_hash) {
        return "wrong mix hash";
    }
    return job.algorithm.hash_function().meets(result.final_hash, job.terms.target())
               ? ""
               : "low difficulty share";
}

}  // namespace

Hash256 Terms::target() const {
    return algorithms::target_for_stratum_difficulty(difficulty());
}

const algorithms::LightDataset& shared_dataset(algorithms::Algorithm algorithm,
                                               const algorithms::Epoch& epoch) {
    struct Entry {
        std::once_flag built;
        std::vector<Hash512> cache;
        std::vector<Hash512> table;
        algorithms::LightDataset dataset;
    };
    static std::mutex mutex;
    static std::map<algorithms::Epoch, Entry> entries;

    // Shares of other epochs are judged while this one builds.
    std::unique_lock lock(mutex);
    Entry& entry = entries[epoch];
    lock.unlock();
    std::call_once(entry.built, [&] {
        if (algorithms::light_cache_items(epoch) > 0) {
            entry.cache = light_cache_of(epoch);
        }
        entry.dataset = algorithms::light_dataset(epoch, entry.cache);
        entry.table = algorithm.hash_function().table_of(entry.dataset);
        entry.dataset.first_items = entry.table;
    });
    return entry.dataset;
}

std::size_t count_solutions(const PoolJob& job) {
    const auto padded = [&](char digit) {
        return parse_hex_number((job.terms.extranonce + std::string(16, digit)).substr(0, 16)).value();
    };
    const std::uint64_t first = padded('0');
    const std::uint64_t nonces = padded('f') - first + 1;
    std::size_t solutions = 0;
    for (std::uint64_t i = 0; i < nonces; ++i) {
        solutions += flaw_in({}, job, first + i).empty() ? 1 : 0;
    }
    return solutions;
}

Ledger::Ledger(const PoolOptions& options)
    : algorithm_(options.algorithm), recomputes_later_(options.recomputes_later), salt_(next_salt()) {}

const PoolJob& Ledger::add_job(std::uint64_t block, const Terms& terms, const JobOptions& options) {
    const std::size_t index = jobs_.size();
    const algorithms::Epoch epoch = algorithms::epoch_of_block(algorithm_.epochs(), block).value();
    const Hash256 header = options.same_header ? jobs_.at(index - 1).header : made_up_header(salt_ + index);
    jobs_.push_back(
        {.id = nonce_to_hex(index).substr(8),
         .header = header,
         .seed = algorithms::seed_of(epoch),
         .algorithm = algorithm_,
         .block = block,
         .epoch = epoch,
         .terms = terms,
         .clean = options.clean,
         .long_header = long_header_of(header, block, algorithm_.hash_function().header_bytes())});
    last_job_of_header_[header] = index;
    if (options.clean) {
        first_live_job_ = index;
    }
    return jobs_.back();
}

std::optional<std::size_t> Ledger::find(const Claim& claim) const {
    if (claim.job) {
        const auto index = parse_hex_number(*claim.job);
        return index && *index < jobs_.size() && jobs_[*index].id == claim.job ? index : std::nullopt;
    }
    const auto found = last_job_of_header_.find(claim.header.value());
    return found != last_job_of_header_.end() ? std::optional(found->second) : std::nullopt;
}

JudgedShare Ledger::judge(const Claim& claim) {
    const auto index = find(claim);
    if (!index) {
        return {.problem = "job not found"};
    }
    const PoolJob& job = jobs_[*index];
    const std::string digits = (claim.mix_hash || claim.is_whole ? "" : job.terms.extranonce) + claim.nonce;
    const auto nonce = parse_hex_number(digits);
    JudgedShare share{.job = job.id, .late = *index + 1 < jobs_.size()};
    const bool well_formed =
        nonce && nonce_to_hex(*nonce) == digits && digits.starts_with(job.terms.extranonce);
    if (!well_formed) {
        share.problem = "malformed nonce";
    } else if (recomputes_later_) {
        unhashed_.push_back({claim, &job, *nonce});
    } else {
        share.problem = flaw_in(claim, job, *nonce);
    }
    if (!share.problem.empty()) {
        share.judgement = Judgement::invalid;
    } else if (!seen_.emplace(job.header, *nonce).second) {
        share.judgement = Judgement::duplicate;
        share.problem = "duplicate share";
    } else if (*index < first_live_job_) {
        share.judgement = Judgement::stale;
        share.problem = "stale share";
    } else {
        share.judgement = Judgement::valid;
    }
    return share;
}

std::size_t Ledger::count_wrong_among_unhashed() const {
    return static_cast<std::size_t>(std::ranges::count_if(unhashed_, [](const Unhashed& share) {
        return !flaw_in(share.claim, *share.job, share.nonce).empty();
    }));
}

}  // namespace adit::test
