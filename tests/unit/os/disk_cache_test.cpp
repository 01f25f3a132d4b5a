#include "os/disk_cache.hpp"

#include "support/scratch_folder.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <thread>
#include <vector>

namespace adit::os {
namespace {

namespace fs = std::filesystem;

class CacheEntries : public testing::Test {
protected:
    static std::string key(char number) { return "key " + std::to_string(number); }
    bool holds(char number) const { return cache.load(key(number)) == std::string(1000, number); }
    std::string store(char number) const { return cache.store(key(number), std::string(1000, number)); }

    std::vector<fs::path> files() const { return {fs::directory_iterator(scratch.path() / "light"), {}}; }

    test::ScratchFolder scratch;
    DiskCache cache{scratch.path(), "light", 2500};
};

TEST_F(CacheEntries, AreFoundOnlyByTheirKeyAndSize) {
    store(1);
    std::string buffer(1000, 0);
    EXPECT_EQ(cache.load_into(key(1), buffer), DiskCache::Lookup::found);
    EXPECT_EQ(buffer, std::string(1000, 1));
    EXPECT_EQ(cache.load_into(key(2), buffer), DiskCache::Lookup::absent);
    EXPECT_EQ(cache.load_into(key(1), std::span(buffer).first(936)), DiskCache::Lookup::damaged);
    cache.erase(key(1));
    EXPECT_FALSE(holds(1));
}

TEST_F(CacheEntries, AreNotKeptWithoutAFolderOrPastTheLimit) {
    for (const DiskCache& none : {DiskCache({}, "light", 2500), DiskCache(scratch.path(), "light", 999)}) {
        cache = none;
        EXPECT_EQ(store(1), "");
        EXPECT_FALSE(holds(1));
    }
    EXPECT_TRUE(fs::is_empty(scratch.path()));
}

TEST_F(CacheEntries, ThatAreDamagedCutOrRenamedAreNotUsed) {
    store(2);
    const std::string of_another_key = test::read_file(files().at(0));
    fs::remove(files().at(0));
    store(1);
    const fs::path file = files().at(0);
    const std::string whole = test::read_file(file);
    std::string flipped = whole;
    flipped[500] ^= 1;
    for (const std::string& damaged : {flipped, whole.substr(0, 1010), std::string(), of_another_key}) {
        scratch.write(file, damaged);
        EXPECT_FALSE(holds(1));
    }
    store(1);
    EXPECT_TRUE(holds(1));
}

TEST_F(CacheEntries, UsedLongestAgoMakeRoom) {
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

TEST_F(CacheEntries, LeaveNothingOnAFullDiskAndShrugOffAnUnwritableOne) {
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit full{500, before.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full);
    EXPECT_EQ(store(1), "File too large");
    setrlimit(RLIMIT_FSIZE, &before);
    EXPECT_TRUE(files().empty());

    cache = {scratch.write("a file", ""), "light", 2500};
    store(1);
    EXPECT_FALSE(holds(1));
}

TEST_F(CacheEntries, AreMadeOnceByManyAndAlsoWhereNoLockCanBeMade) {
    std::atomic<int> made = 0;
    const auto make = [&] {
        ++made;
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        return std::string("content");
    };
    {
        std::vector<std::jthread> threads(4);
        for (std::jthread& thread : threads) {
            thread = std::jthread([&] { EXPECT_EQ(cache.load_or_make("key", make), "content"); });
        }
    }
    EXPECT_EQ(made, 1);
    EXPECT_EQ(files().size(), 1U) << "no lock is left behind";

    cache = {scratch.write("a file", ""), "light", 2500};
    const auto began = std::chrono::steady_clock::now();
    EXPECT_EQ(cache.load_or_make("key", make), "content");
    EXPECT_LT(std::chrono::steady_clock::now() - began, std::chrono::seconds(20));
}

}  // namespace
}  // namespace adit::os
