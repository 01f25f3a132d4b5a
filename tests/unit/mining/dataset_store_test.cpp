#include "mining/dataset_store.hpp"

#include <gtest/gtest.h>

namespace adit::mining {
namespace {

using namespace algorithms;

/// Ethash and a ProgPoW variant over the very same tiny dataset, as Ethash and ProgPowZ have it.
class TwoAlgorithmsOnOneDataset : public testing::Test {
protected:
    std::shared_ptr<const HostDataset> make(const Row& row, const Epoch& wanted) {
        const auto request = store.request({Algorithm(row), wanted});
        while (!request->data && request->failure.empty()) {
            loop.run();
        }
        return request->data;
    }

    const Epoch epoch{.growth = {.first_cache_items = 64, .first_pages = 512}};
    const Row& ethash = Algorithm("ethash").row();
    const Row& progpow = Algorithm("kawpow").row();
    net::EventLoop loop;
    RealMachine machine{loop};
    DatasetStore store{machine, [this] { loop.stop(); }};
};

TEST_F(TwoAlgorithmsOnOneDataset, ShareTheLightCacheAndEachKeepsItsOwnVerifier) {
    const auto first = make(ethash, epoch);
    EXPECT_EQ(store.find(Algorithm(progpow), epoch), nullptr);
    const auto second = make(progpow, epoch);
    EXPECT_EQ(first->prepare.light_cache, second->prepare.light_cache);
    EXPECT_NE(first->prepare.dataset, second->prepare.dataset);

    const Work work{.header = {1}, .epoch = epoch, .height = 7};
    Hit hit{&work, {.nonce = 5}};
    std::ranges::copy(progpow.hash_function->hash(first->dataset, {work.header, 7, 5}).mix_hash,
                      hit.hit.mix_hash);
    EXPECT_TRUE(second->are_right({&hit, 1}).front());
    EXPECT_FALSE(first->are_right({&hit, 1}).front());
}

TEST_F(TwoAlgorithmsOnOneDataset, WithOneHashFunctionShareEverything) {
    const auto first = make(ethash, epoch);
    EXPECT_EQ(make(Algorithm("etchash").row(), epoch), first);
}

TEST_F(TwoAlgorithmsOnOneDataset, AnyChangeToItsBytesMakesAnotherDataset) {
    const auto first = make(ethash, epoch);
    std::vector<Epoch> others(4, epoch);
    others[0].seed_count = 1;
    others[1].parents = 512;
    others[2].growth.first_cache_items = 128;
    others[3].growth.first_pages = 1024;
    for (const Epoch& other : others) {
        EXPECT_NE(make(ethash, other)->prepare.dataset, first->prepare.dataset);
    }
}

}  // namespace
}  // namespace adit::mining
