#include "supervisor/light_cache_folder.hpp"

#include "support/scratch_folder.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <vector>

namespace adit::supervisor {
namespace {

namespace fs = std::filesystem;
using Bytes = std::vector<std::uint8_t>;

class LightCaches : public testing::Test {
protected:
    bool holds(std::uint8_t seed) const {
        Bytes loaded(1000);
        return folder.load({seed}, loaded) && loaded == Bytes(1000, seed);
    }

    void store(std::uint8_t seed) const { folder.store({seed}, Bytes(1000, seed), {}); }

    std::vector<fs::path> files() const { return {fs::directory_iterator(folder.path), {}}; }

    test::ScratchFolder scratch;
    LightCacheFolder folder{scratch.path() / "light", 2500};
};

TEST_F(LightCaches, AreKeyedBySeedAndSize) {
    store(1);
    Bytes shorter(936);
    EXPECT_TRUE(holds(1));
    EXPECT_FALSE(holds(2));
    EXPECT_FALSE(folder.load({1}, shorter));
}

TEST_F(LightCaches, ThatAreDamagedCutOrRenamedAreNotUsed) {
    store(2);
    const std::string of_another_seed = test::read_file(files().at(0));
    fs::remove(files().at(0));
    store(1);
    const fs::path file = files().at(0);
    const std::string whole = test::read_file(file);
    std::string flipped = whole;
    flipped[500] ^= 1;
    for (const std::string& damaged : {flipped, whole.substr(0, 1010), std::string(), of_another_seed}) {
        scratch.write(file, damaged);
        EXPECT_FALSE(holds(1));
    }
    store(1);
    EXPECT_TRUE(holds(1));
}

TEST_F(LightCaches, UsedLongestAgoMakeRoom) {
    store(1);
    store(2);
    for (const fs::path& file : files()) {
        fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    }
    EXPECT_TRUE(holds(1));
    store(3);
    EXPECT_EQ(files().size(), 2U);
    EXPECT_TRUE(holds(1) && holds(3));
}

TEST_F(LightCaches, LeaveNothingOnAFullDiskAndShrugOffAnUnwritableOne) {
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit full{500, before.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full);
    store(1);
    setrlimit(RLIMIT_FSIZE, &before);
    EXPECT_TRUE(files().empty());

    folder.path = scratch.write("a file", "") / "light";
    store(1);
    EXPECT_FALSE(holds(1));
}

}  // namespace
}  // namespace adit::supervisor
