#include "common/runtime/compilation.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "support/scratch_folder.hpp"

namespace adit::gpu {
namespace {

namespace fs = std::filesystem;

class ProgramCache : public testing::Test {
protected:
    os::DiskCache cache() const { return program_cache({.cache_folder = folder.c_str()}); }

    std::vector<fs::path> files() const { return {fs::directory_iterator(folder / "programs"), {}}; }

    test::ScratchFolder scratch;
    fs::path folder = scratch.path() / "not" / "yet";
    const std::string key = program_key("card", "1.0", "-O3", "source");
    const std::string binary{"\177ELF\0\n\xff", 7};
};

TEST_F(ProgramCache, GivesBackOnlyWhatHasTheWholeKey) {
    EXPECT_EQ(cache().load(key), std::nullopt);
    cache().store(key, binary);
    EXPECT_EQ(cache().load(key), binary);
    for (const std::string& other :
         {program_key("other", "1.0", "-O3", "source"), program_key("card", "1.1", "-O3", "source"),
          program_key("card", "1.0", "-O2", "source"), program_key("card", "1.0", "-O3", "sourc"),
          program_key("card", "1.0-", "O3", "source")}) {
        EXPECT_EQ(cache().load(other), std::nullopt);
    }
}

TEST_F(ProgramCache, DoesNotGrowPastItsLimit) {
    fs::resize_file(scratch.write(folder / "programs" / "unused", ""), 256 << 20);
    cache().store(key, binary);
    EXPECT_EQ(files(), std::vector{cache().path_of(key)});
}

// The old format had the fields in another order, and names and checksums of 20 decimal digits.
TEST_F(ProgramCache, NeverTakesAFileOfTheOldFormat) {
    const std::string digits = std::to_string(std::hash<std::string>()(binary));
    scratch.write(cache().path_of(key),
                  "4:card3:-O33:1.06:source" + binary + std::string(20 - digits.size(), '0') + digits);
    EXPECT_EQ(cache().load(key), std::nullopt);
}

TEST_F(ProgramCache, MissesAfterAnyByteIsChangedOrCut) {
    cache().store(key, binary);
    const fs::path file = files().at(0);
    const std::string whole = test::read_file(file);
    for (std::size_t place = 0; place < whole.size(); ++place) {
        std::string changed = whole;
        changed[place] ^= 1;
        for (const std::string& damaged : {changed, whole.substr(0, place)}) {
            scratch.write(file, damaged);
            ASSERT_EQ(cache().load(key), std::nullopt) << "byte " << place;
        }
    }
}

TEST_F(ProgramCache, OnlyMissesWhereItCannotWrite) {
    // Permissions would not stop a test that runs as root.
    for (const fs::path& unusable : {fs::path(), scratch.write("a file", ""), fs::path("/proc/self")}) {
        folder = unusable;
        cache().store(key, binary);
        EXPECT_EQ(cache().load(key), std::nullopt) << unusable;
    }
}

TEST_F(ProgramCache, NeverShowsAReaderPartOfAWrite) {
    const std::string large(1 << 18, 'x');
    cache().store(key, large);
    std::atomic<int> writers = 2;
    const auto write = [&] {
        for (int time = 0; time < 20; ++time) {
            cache().store(key, large);
        }
        --writers;
    };
    const std::jthread first(write);
    const std::jthread second(write);
    while (writers > 0) {
        ASSERT_TRUE(cache().load(key) == large);
    }
    EXPECT_EQ(files().size(), 1U);
}

}  // namespace
}  // namespace adit::gpu
