// The check by which the build keeps each folder of the core to the folders that it names.
#include "e2e/fixture_rig.hpp"

#include <gtest/gtest.h>

namespace adit::test {
namespace {

Outcome check_includes(const std::string& folder, const std::string& source) {
    const std::string script = ADIT_SOURCE_DIR "/cmake/CheckIncludes.cmake";
    return run({.arguments = {"-Dfolder=" + folder, "-Duses=base;os", "-Dfiles=file.cpp", "-P", script},
                .files = {{"file.cpp", source}},
                .program = ADIT_CMAKE});
}

TEST(Layout, AllowsAFoldersOwnHeadersThoseThatItUsesAndLibraries) {
    const Outcome outcome =
        check_includes("net",
                       "#include \"net/a.hpp\"\n#include \"base/b.hpp\"\n"
                       "#include <fmt/core.h>\n#include <boost/asio.hpp>\n#include <map>\n");
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
}

TEST(Layout, RefusesAnyOtherFolder) {
    for (const char* header : {"\"pools/url.hpp\"", "\"../pools/url.hpp\"", "<adit/plugin.h>"}) {
        const Outcome outcome = check_includes("net", std::string("#include ") + header + "\n");
        EXPECT_NE(outcome.exit_code, 0) << header;
        EXPECT_HAS(outcome.err, "does not use");
    }
}

TEST(Layout, AllowsTheSystemsHeadersOnlyInOs) {
    for (const std::string header : {"<unistd.h>", "<sys/wait.h>", "<csignal>"}) {
        EXPECT_NE(check_includes("net", "#include " + header + "\n").exit_code, 0) << header;
        EXPECT_EQ(check_includes("os", "#include " + header + "\n").exit_code, 0) << header;
    }
}

}  // namespace
}  // namespace adit::test
