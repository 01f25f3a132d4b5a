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

TEST(Manual, HasARowForEachAlgorithmAndTheDagOfEachCoin) {
    using namespace std::chrono;
    const std::string page = read_file(ADIT_SOURCE_DIR "/docs/algorithms.md");
    for (const algorithms::Row& row : algorithms::table()) {
        EXPECT_HAS(page, fmt::format("\n| `{}` | ", row.name));
        for (const algorithms::Blockchain& chain : row.chains) {
            const auto epoch = algorithms::epoch_of_block(row.epochs, chain.block_on(2027y / January / 5));
            const double gib = static_cast<double>(algorithms::dataset_bytes(epoch.value())) * 0x1p-30;
            EXPECT_HAS(page, fmt::format("({}) | `{}` | {:.1f} GiB | ", chain.coin, row.name, gib));
        }
    }
}

}  // namespace
}  // namespace adit::test
