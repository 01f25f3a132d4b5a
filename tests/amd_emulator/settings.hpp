// The environment variables that describe the emulated card. README.md explains them.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <string>

namespace adit::emulator {

inline std::string environment_variable(const char* name, const char* fallback = "") {
    const char* value = std::getenv(name);
    return value != nullptr ? value : fallback;
}

struct Settings {
    std::string architecture = environment_variable("ADIT_EMULATOR_ARCHITECTURE", "gfx900");
    std::size_t memory_bytes = std::stoul(environment_variable("ADIT_EMULATOR_MEMORY_MIB", "512")) << 20;
    int compute_units = std::stoi(environment_variable("ADIT_EMULATOR_COMPUTE_UNITS", "1"));
    std::string cache_folder = environment_variable("ADIT_EMULATOR_CACHE", ADIT_EMULATOR_DEFAULT_CACHE);
    std::string counts_file = environment_variable("ADIT_EMULATOR_COUNTS");
    std::string opencl_folder = environment_variable("ADIT_EMULATOR_OPENCL");
};

inline const Settings& settings() {
    static const Settings from_environment;
    return from_environment;
}

}  // namespace adit::emulator
