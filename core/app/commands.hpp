// Each command returns its exit code. It throws rig::Error for a user's mistake.
#pragma once

#include "app/flags.hpp"

namespace adit::app {

inline constexpr int exit_success = 0;
inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;

int mine(const Flags& flags);
int demo(const Flags& flags);
int bench(const Flags& flags);
int devices(const Flags& flags);
int probe(const Flags& flags);
int hash(const Flags& flags);
int config_check(const Flags& flags);
int plugin_list(const Flags& flags);
int plugin_check(const Flags& flags);

}  // namespace adit::app
