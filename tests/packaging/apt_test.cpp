// The set-up scripts, around the real apt-get with a state of its own and no source of packages.
#include "e2e/fixture_rig.hpp"
#include "support/descriptor.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>

namespace adit::test {
namespace {

class SetUpScripts : public testing::Test {
protected:
    void SetUp() override {
        if (!std::filesystem::exists("/usr/bin/apt-get")) {
            GTEST_SKIP() << "this machine has no apt";
        }
        // Only this apt holds the package to be installed, so the script asks for it and nothing changes.
        root.write("var/lib/dpkg/status",
                   "Package: imaginary\nStatus: install ok installed\nVersion: 1\nArchitecture: all\n");
        root.write("etc/apt/sources.list", "");
        for (const char* folder : {"var/lib/apt/lists/partial", "var/cache/apt/archives/partial"}) {
            std::filesystem::create_directories(root.path() / folder);
        }
    }

    Command install(const std::string& package) const {
        const std::string folder = root.path();
        const auto settings = root.write("apt.conf", "Dir \"" + folder + "\"; Dir::State::status \"" +
                                                         folder + "/var/lib/dpkg/status\";\n");
        return {.arguments = {"-ec", R"(sudo() { "$@"; }; . "$0"; install_packages "$1")",
                              ADIT_SOURCE_DIR "/scripts/lib/packages.sh", package},
                .environment = {{"APT_CONFIG", settings}},
                .program = "/bin/bash"};
    }

    const ScratchFolder root;
};

TEST_F(SetUpScripts, WaitForEachOfAptsLocks) {
    for (const char* name :
         {"var/lib/apt/lists/lock", "var/lib/dpkg/lock-frontend", "var/cache/apt/archives/lock"}) {
        const Descriptor lock(checked(open(root.write(name, "").c_str(), O_RDWR | O_CLOEXEC), "open"));
        checked(lockf(lock.get(), F_LOCK, 0), "lockf");
        const Process script(install("imaginary"));
        ASSERT_TRUE(script.wait_for_text("Waiting for"));
        EXPECT_HAS(script.err(), name);
        checked(lockf(lock.get(), F_ULOCK, 0), "lockf");
        EXPECT_EQ(script.wait_for_exit(), 0);
    }
}

TEST_F(SetUpScripts, FailAtOnceForAnyOtherCause) {
    const Outcome outcome = run(install("absent"));
    EXPECT_GT(outcome.exit_code, 0);
    EXPECT_HAS(outcome.err, "Unable to locate package absent");
}

}  // namespace
}  // namespace adit::test
