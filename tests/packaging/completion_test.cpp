// The shell completion and the man page are made from the program's --help, so they are tried on the real
// one.
#include "e2e/fixture_rig.hpp"

#include <gtest/gtest.h>

namespace adit::test {
namespace {

const std::filesystem::path packaging = ADIT_SOURCE_DIR "/packaging";

/// What bash offers for the last of these words.
std::string completions(const std::vector<std::string>& words) {
    Command bash{.arguments = {"-c", R"(. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _adit
                                        echo -n "${COMPREPLY[*]}")",
                               packaging / "completions/adit.bash", adit_binary()},
                 .program = "/bin/bash"};
    bash.arguments.insert(bash.arguments.end(), words.begin(), words.end());
    return run(bash).out;
}

TEST(Completion, OffersCommandsFlagsAndAlgorithmsAndLeavesFilesToTheShell) {
    EXPECT_EQ(completions({"de"}), "demo devices");
    EXPECT_EQ(completions({"config", ""}), "check");
    EXPECT_EQ(completions({"mine", "-c", "rig.yaml", "--p"}), "--plugin-dir --pool");
    EXPECT_EQ(completions({"plugin", "list", "--j"}), "--json");
    EXPECT_EQ(completions({"hash", "--algo", ""}), "ethash etchash etchash-mordor kawpow");
    EXPECT_EQ(completions({"mine", "-c", ""}), "");
}

TEST(Manual, HasEachCommandWithItsFlags) {
    const Outcome made =
        run({.arguments = {adit_binary(), "/dev/stdout"}, .program = packaging / "make-manual"});
    EXPECT_EQ(made.exit_code, 0) << made.err;
    EXPECT_HAS(made.out, "\"adit " ADIT_VERSION "\"");
    EXPECT_HAS(made.out, ".SS adit mine\nMine for the pools");
    EXPECT_HAS(made.out, ".SS adit config check\n");
    EXPECT_HAS(made.out, ".TP\n\\fB\\-\\-device\\-option\\fR\\fI KEY=VALUE ...\\fR\n\\&An option for");
    EXPECT_LACKS(made.out, "@COMMANDS@");
}

}  // namespace
}  // namespace adit::test
