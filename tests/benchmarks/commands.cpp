// How long the commands that end by themselves take.
#include "benchmarks/groups.hpp"
#include "support/process.hpp"

#include <sys/wait.h>

namespace adit::benchmark {

void measure_commands(const Plan& plan, Table& table) {
    const std::vector<std::vector<std::string>> command_lines{
        {"--version"},
        {"config", "check", "rig.yaml"},
        {"plugin", "list"},
        {"devices"},
        {"hash", "--algo", "ethash", "--block", "1", "--header", std::string(64, '0'), "--nonce", "0"},
        {"demo"},
        {"probe"}};
    for (const auto& arguments : command_lines) {
        const test::Command command{
            .arguments = arguments,
            .environment = {{"XDG_CACHE_HOME", plan.cache_folder}},
            .files = {{"rig.yaml", "algorithm: ethash\npools: [{url: 'stratum://w@localhost:1'}]"}}};
        table.attempt(arguments.front(), [&] {
            std::vector<double> milliseconds(plan.repeats);
            for (double& each : milliseconds) {
                const test::Process process(command);
                siginfo_t ending{};
                each = 1e3 * seconds_for([&] { waitid(P_PID, process.pid(), &ending, WEXITED | WNOWAIT); });
                require(process.wait_for_exit() == 0, process.err());
            }
            table.add("start to exit", "adit " + arguments.front(), "ms", milliseconds);
        });
    }
}

}  // namespace adit::benchmark
