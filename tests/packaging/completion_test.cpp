// The shell completion and the man page are made from the program's --help, so they are tried on the real
// one.
#include "algorithms/algorithm.hpp"
#include "e2e/fixture_rig.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <boost/algorithm/string/erase.hpp>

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
    EXPECT_EQ(completions({"de"}), "devices demo");
    EXPECT_EQ(completions({"config", ""}), "check");
    EXPECT_EQ(completions({"mine", "-c", "rig.yaml", "--po"}), "--pool --power-limit");
    EXPECT_EQ(completions({"-a", "RV"}), "RVN");
    EXPECT_EQ(completions({"-a", "RVN", "--u"}), "--url --user");
    EXPECT_EQ(completions({"help", "doc"}), "doctor");
    EXPECT_EQ(completions({"plugin", "list", "--j"}), "--json");
    EXPECT_EQ(completions({"hash", "--algo", ""}),
              boost::algorithm::erase_all_copy(algorithms::algorithm_names(), ","));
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
    EXPECT_HAS(made.out, "Example: \\fBadit bench \\-a ETC");
    EXPECT_LACKS(made.out, "@COMMANDS@");
}

TEST(Manual, HasARowForEachAlgorithmAndNoOther) {
    std::string rows;
    for (const algorithms::Row& row : algorithms::table()) {
        const auto& epochs = row.epochs;
        rows += fmt::format(
            "| `{}` | {} | {}{} | {} s | `{}` |\n", row.name, row.coins, epochs.blocks_per_seed,
            epochs.ends_fixed()               ? fmt::format(", until block {}", epochs.fixed_block)
            : epochs.fork_block == UINT64_MAX ? ""
                                              : fmt::format(", doubled from block {}", epochs.fork_block),
            row.block_time.count(), row.hash_function->name());
    }
    EXPECT_HAS(read_file(ADIT_SOURCE_DIR "/docs/algorithms.md"), "---|\n" + rows + "\n");
}

}  // namespace
}  // namespace adit::test
