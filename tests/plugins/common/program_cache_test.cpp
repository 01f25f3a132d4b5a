#include "common/program_cache.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "support/scratch_folder.hpp"

namespace adit::gpu {
namespace {

namespace fs = std::filesystem;

class ProgramCache : public testing::Test {
protected:
    CachedProgram entry(const ProgramKey& name) const { return {{.cache_folder = folder.c_str()}, name}; }

    std::vector<fs::path> files() const { return {fs::directory_iterator(folder / "programs"), {}}; }

    test::ScratchFolder scratch;
    fs::path folder = scratch.path() / "not" / "yet";
    const ProgramKey key{"card", "1.0", "-O3", "source"};
    const std::string binary{"\177ELF\0\n\xff", 7};
};

TEST_F(ProgramCache, GivesBackOnlyWhatHasTheWholeKey) {
    EXPECT_EQ(entry(key).load(), std::nullopt);
    entry(key).store(binary);
    EXPECT_EQ(entry(key).load(), binary);
    for (const ProgramKey& other : {ProgramKey{"other", "1.0", "-O3", "source"},
                                    {"card", "1.1", "-O3", "source"},
                                    {"card", "1.0", "-O2", "source"},
                                    {"card", "1.0", "-O3", "sourc"},
                                    {"card-", "1.0", "O3", "source"}}) {
        EXPECT_EQ(entry(other).load(), std::nullopt);
    }
}

TEST_F(ProgramCache, DoesNotGrowWithUpgrades) {
    entry(key).store(binary);
    entry({"card", "2.0", "-O3", "newer source"}).store(binary);
    EXPECT_EQ(files().size(), 1U);
}

TEST_F(ProgramCache, MissesAfterAnyByteIsChangedOrCut) {
    entry(key).store(binary);
    const fs::path file = files().at(0);
    const std::string whole = test::read_file(file);
    for (std::size_t place = 0; place < whole.size(); ++place) {
        std::string changed = whole;
        changed[place] ^= 1;
        for (const std::string& damaged : {changed, whole.substr(0, place)}) {
            scratch.write(file, damaged);
            ASSERT_EQ(entry(key).load(), std::nullopt) << "byte " << place;
        }
    }
}

TEST_F(ProgramCache, OnlyMissesWhereItCannotWrite) {
    // Permissions would not stop a test that runs as root.
    for (const fs::path& unusable : {fs::path(), scratch.write("a file", ""), fs::path("/proc/self")}) {
        folder = unusable;
        entry(key).store(binary);
        EXPECT_EQ(entry(key).load(), std::nullopt) << unusable;
    }
}

TEST_F(ProgramCache, NeverShowsAReaderPartOfAWrite) {
    const std::string large(1 << 18, 'x');
    entry(key).store(large);
    std::atomic<int> writers = 2;
    const auto write = [&] {
        for (int time = 0; time < 20; ++time) {
            entry(key).store(large);
        }
        --writers;
    };
    const std::jthread first(write);
    const std::jthread second(write);
    while (writers > 0) {
        ASSERT_TRUE(entry(key).load() == large);
    }
    EXPECT_EQ(files().size(), 1U);
}

}  // namespace
}  // namespace adit::gpu
