#include "farm/audit.hpp"
#include "farm/nonce_ledger.hpp"
#include "farm/rate_meter.hpp"
#include "farm/restart_policy.hpp"

#include <gtest/gtest.h>

#include <set>

namespace adit::farm {
namespace {

using namespace std::chrono_literals;

pow::Hash256 header_number(std::uint32_t number) {
    return {static_cast<std::uint8_t>(number), static_cast<std::uint8_t>(number >> 8)};
}

// Overlapping extranonces at the very top and bottom of the nonce space, so that every edge comes up.
TEST(NonceLedger, HandsOutEachNonceOfAHeaderExactlyOnce) {
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        std::mt19937_64 random(seed);
        NonceLedger ledger(seed);
        const std::uint64_t base = seed % 2 == 0 ? 0 : UINT64_MAX << 9;
        std::set<std::uint64_t> seen[2];
        const auto take = [&](std::uint32_t header, pow::Extranonce extranonce) {
            const std::uint64_t wanted = random() % 20 + 1;
            const Lease lease = ledger.lease(header_number(header), extranonce, wanted);
            EXPECT_LE(lease.count, wanted);
            for (std::uint64_t i = 0; i < lease.count; ++i) {
                EXPECT_GE(lease.first + i, extranonce.first_nonce());
                EXPECT_LE(lease.first + i, extranonce.last_nonce());
                EXPECT_TRUE(seen[header].insert(lease.first + i).second) << "seed " << seed;
            }
            return lease.count > 0;
        };
        for (int i = 0; i < 60; ++i) {
            const std::uint32_t free_bits = random() % 9 + 1;
            take(random() % 2, {base | (random() % 512 >> free_bits << free_bits), 64 - free_bits});
        }
        while (take(0, {base, 55})) {
        }
        EXPECT_EQ(seen[0].size(), 512U);
    }
}

TEST(NonceLedger, KeepsA64BitCursorForAResentHeader) {
    NonceLedger ledger(1);
    const Lease first = ledger.lease(header_number(1), {}, 1ULL << 33);
    ledger.lease(header_number(2), {}, 5);
    EXPECT_EQ(first.count, 1ULL << 33);
    EXPECT_EQ(ledger.lease(header_number(1), {}, 1).first, first.first + first.count);
}

TEST(NonceLedger, StartsElsewhereOnAnotherRig) {
    EXPECT_NE(NonceLedger(1).lease({}, {}, 1).first >> 40, NonceLedger(2).lease({}, {}, 1).first >> 40);
}

TEST(NonceLedger, ForgetsOnlyTheHeaderUsedLongestAgo) {
    NonceLedger ledger(1);
    const pow::Extranonce two_nonces{0, 63};
    const auto spend = [&](std::uint32_t header) {
        const std::uint64_t count = ledger.lease(header_number(header), two_nonces, 2).count;
        return count + ledger.lease(header_number(header), two_nonces, 2).count;
    };
    for (std::uint32_t header = 0; header < NonceLedger::max_headers; ++header) {
        spend(header);
    }
    EXPECT_EQ(spend(0), 0U);
    spend(NonceLedger::max_headers);
    EXPECT_EQ(spend(0), 0U);
    EXPECT_EQ(spend(1), 2U);
}

class TinyDataset : public testing::Test {
protected:
    TinyDataset() { pow::build_light_cache(light_cache, {}); }

    std::vector<Candidate> hits_among(std::uint64_t nonces) const {
        std::vector<Candidate> hits;
        for (std::uint64_t nonce = 0; nonce < nonces; ++nonce) {
            if (const auto result = pow::ethash(dataset, work.header, nonce);
                pow::meets(result.final_hash, work.target)) {
                hits.push_back({nonce, result.mix_hash});
            }
        }
        return hits;
    }

    Audit::Outcome audit(const std::vector<Candidate>& hits, std::uint64_t claimed) const {
        Audit auditor(work, 1);
        for (const Candidate& hit : hits) {
            auditor.add(hit);
        }
        return auditor.conclude(dataset, claimed);
    }

    std::array<pow::Hash512, 7> light_cache{};
    pow::LightDataset dataset{light_cache, 11, 16};
    pow::Work work{.target = pow::target_for_hashes(4)};
};

TEST_F(TinyDataset, VerifierHoldsACandidateAgainstAll256Bits) {
    const pow::HashResult truth = pow::ethash(dataset, work.header, 7);
    work.target = truth.final_hash;
    EXPECT_EQ(verify(dataset, work, {7, truth.mix_hash}), Finding::share);
    EXPECT_EQ(verify(dataset, work, {7, {}}), Finding::wrong);
    EXPECT_EQ(verify(dataset, work, {8, truth.mix_hash}), Finding::wrong);
    work.target[31] = 0;
    work.target[30] = 0;
    EXPECT_EQ(verify(dataset, work, {7, truth.mix_hash}), Finding::near_miss);
    work.target = {};
    EXPECT_EQ(verify(dataset, work, {7, truth.mix_hash}), Finding::wrong);
}

TEST_F(TinyDataset, AuditBearsOutOnlyAnHonestCount) {
    const std::vector<Candidate> hits = hits_among(1000);
    const Audit::Outcome honest = audit(hits, 1000);
    EXPECT_TRUE(honest.agrees);
    EXPECT_NEAR(honest.verified_hashes, 1000, 2 * honest.margin);

    std::vector<Candidate> twice = hits;
    twice.insert(twice.end(), hits.begin(), hits.end());
    EXPECT_FALSE(audit(twice, 2000).agrees);
    EXPECT_EQ(audit(twice, 2000).verified_hashes, honest.verified_hashes);
}

TEST_F(TinyDataset, AuditCatchesMixHashesThatWereMadeUpToPassTheCheapCheck) {
    std::vector<Candidate> forged;
    for (std::uint64_t nonce = 0; nonce < 1000; ++nonce) {
        if (pow::meets(pow::ethash_final(work.header, nonce, {}), work.target)) {
            forged.push_back({nonce, {}});
        }
    }
    const Audit::Outcome outcome = audit(forged, 1000);
    EXPECT_FALSE(outcome.agrees);
    EXPECT_EQ(outcome.verified_hashes, 0);
}

TEST(Plausibility, RaisesNoFalseAlarmAndSeesAFifthMissing) {
    std::mt19937_64 random(1);
    for (const double mean : {0.01, 3.0, 1200.0, 1e6}) {
        std::poisson_distribution<std::uint64_t> honest(mean);
        for (int i = 0; i < 10'000; ++i) {
            ASSERT_TRUE(is_plausible(honest(random), mean));
        }
    }
    EXPECT_FALSE(is_plausible(960, 1200));
    EXPECT_FALSE(is_plausible(0, 30));
    EXPECT_FALSE(is_plausible(5, 0));
}

TEST(RateMeter, FollowsTheLastSecondsAndFallsInSilence) {
    RateMeter meter;
    RateMeter::Time now{1h};
    EXPECT_EQ(meter.rate(now), 0);
    for (int i = 0; i < 6000; ++i) {
        meter.record(i < 3000 ? 999 : 10, now += 10ms);
    }
    EXPECT_NEAR(meter.rate(now), 1000, 1e-6);
    EXPECT_LT(meter.rate(now + 6s), 500);
    EXPECT_EQ(meter.rate(now + 11s), 0);
    EXPECT_EQ(meter.total(), 3000U * 1009);
}

TEST(RestartPolicy, BacksOffThenGivesUpUnlessAWorkerLasted) {
    RestartPolicy policy;
    EXPECT_EQ(policy.after_failure(1s), 1s);
    EXPECT_EQ(policy.after_failure(1s), 2s);
    EXPECT_EQ(policy.after_failure(1h), 1s);
    EXPECT_EQ(policy.after_failure(1s), 2s);
    EXPECT_EQ(policy.after_failure(1s), std::nullopt);
}

}  // namespace
}  // namespace adit::farm
