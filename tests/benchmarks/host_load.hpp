#pragma once

#include "benchmarks/table.hpp"
#include "support/process.hpp"

namespace adit::benchmark {

/// Adds the processor time that a process and its children take during the action, and then their memory.
void add_host_load(Table& table, const std::string& subject, const test::Process& process,
                   const std::function<void()>& action);

}  // namespace adit::benchmark
