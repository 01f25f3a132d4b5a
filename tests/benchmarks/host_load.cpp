#include "benchmarks/host_load.hpp"

#include <unistd.h>

#include <fstream>
#include <sstream>

namespace adit::benchmark {
namespace {

std::filesystem::path proc_file(pid_t pid, const char* name) {
    return std::filesystem::path("/proc") / std::to_string(pid) / name;
}

double processor_seconds(pid_t pid) {
    // User and system time are the 12th and 13th fields after the name.
    const std::string stat = test::read_file(proc_file(pid, "stat"));
    std::istringstream fields(stat.substr(stat.rfind(')') + 1));
    std::string skipped;
    for (int i = 0; i < 11; ++i) {
        fields >> skipped;
    }
    double user = 0;
    double system = 0;
    fields >> user >> system;
    return (user + system) / static_cast<double>(sysconf(_SC_CLK_TCK));
}

double proportional_megabytes(pid_t pid) {
    std::ifstream mappings(proc_file(pid, "smaps"));
    double kib = 0;
    for (std::string line; std::getline(mappings, line);) {
        kib += line.starts_with("Pss:") ? std::stod(line.substr(4)) : 0;
    }
    return kib * 1024 / 1e6;
}

}  // namespace

void add_host_load(Table& table, const std::string& subject, const test::Process& process,
                   const std::function<void()>& action) {
    const std::vector<pid_t> workers = process.children();
    const auto of_workers = [&](double (*figure)(pid_t)) {
        double sum = 0;
        for (const pid_t worker : workers) {
            sum += figure(worker);
        }
        return sum;
    };
    const double main_before = processor_seconds(process.pid());
    const double workers_before = of_workers(processor_seconds);
    const double percent = 100 / seconds_for(action);
    table.add("host CPU, main process", subject, "% of a core",
              {(processor_seconds(process.pid()) - main_before) * percent});
    table.add("host memory, main process", subject, "MB", {proportional_megabytes(process.pid())});
    if (const auto count = static_cast<double>(workers.size()); count > 0) {
        table.add("host CPU, each worker", subject, "% of a core",
                  {(of_workers(processor_seconds) - workers_before) * percent / count});
        table.add("host memory, each worker", subject, "MB", {of_workers(proportional_megabytes) / count});
    }
}

}  // namespace adit::benchmark
