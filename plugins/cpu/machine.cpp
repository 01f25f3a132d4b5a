#include "machine.hpp"

#include <sched.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <adit/plugin.hpp>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <thread>
#include <vector>

namespace adit::cpu {
namespace {

namespace fs = std::filesystem;

/// Returns the value on the first line that begins with the key, or an empty string.
std::string field(const fs::path& path, std::string_view key) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(key)) {
            return line.erase(0, line.find_first_not_of(": \t", key.size()));
        }
    }
    return {};
}

std::uint64_t number(const fs::path& path, std::string_view key = {}) {
    return std::strtoull(field(path, key).c_str(), nullptr, 10);
}

/// Lists this process's control group and all above it. A container sees its own limits at the root.
std::vector<fs::path> control_groups() {
    std::vector<fs::path> groups{"/sys/fs/cgroup"};
    for (const fs::path& name : fs::path(field("/proc/self/cgroup", "0::")).relative_path()) {
        groups.push_back(groups.back() / name);
    }
    return groups;
}

/// Returns the bytes that can be taken without swapping, and without passing a control group's limit.
std::uint64_t available_memory() {
    std::uint64_t room = number("/proc/meminfo", "MemAvailable") * 1024;
    for (const fs::path& group : control_groups()) {
        if (const std::uint64_t limit = number(group / "memory.max"); limit > 0) {
            const std::uint64_t reclaimable =
                number(group / "memory.stat", "active_file") + number(group / "memory.stat", "inactive_file");
            const std::uint64_t ceiling = limit + reclaimable;
            room = std::min(room, ceiling - std::min(ceiling, number(group / "memory.current")));
        }
    }
    return room;
}

constexpr std::uint64_t mib = 1 << 20;
constexpr std::size_t huge_page_bytes = 2 * mib;

void* map_if_free(std::uint64_t bytes, std::uint64_t untouched_bytes) {
    const std::uint64_t available = available_memory();
    const std::uint64_t free = available - std::min(available, untouched_bytes);
    const std::string sizes = "needs " + std::to_string(bytes / mib) + " MiB of memory, and " +
                              std::to_string(free / mib) + " MiB is free";
    if (bytes > free) {
        throw sdk::Error(ADIT_OUT_OF_MEMORY, sizes);
    }
    void* const mapping = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) {
        throw sdk::Error(ADIT_OUT_OF_MEMORY, sizes + ", but the system refused it: check ulimit -v");
    }
    return mapping;
}

}  // namespace

std::string processor_name() {
    for (const char* key : {"model name", "cpu\t"}) {
        if (std::string name = field("/proc/cpuinfo", key); !name.empty()) {
            return name;
        }
    }
    utsname system{};
    uname(&system);
    return std::string(system.machine) + " processor";
}

std::string processor_vendor() {
    const std::string id = field("/proc/cpuinfo", "vendor_id");
    if (id == "AuthenticAMD") {
        return "amd";
    }
    return id == "GenuineIntel" ? "intel" : "";
}

std::uint32_t usable_threads() {
    cpu_set_t allowed;
    const bool fits_the_set = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    std::uint64_t threads = fits_the_set ? CPU_COUNT(&allowed) : std::thread::hardware_concurrency();
    // More threads would spend a quota early in each period, and then all stall until the next.
    for (const fs::path& group : control_groups()) {
        std::uint64_t quota = 0;
        std::uint64_t period = 0;
        if (std::ifstream(group / "cpu.max") >> quota >> period) {
            threads = std::min(threads, (quota + period - 1) / period);
        }
    }
    return threads;
}

std::uint64_t total_memory() {
    return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

HugePageMemory::HugePageMemory(std::uint64_t bytes, std::uint64_t untouched_bytes)
    : mapped_bytes_(std::min(bytes, UINT64_MAX - huge_page_bytes) + huge_page_bytes),
      mapping_(map_if_free(mapped_bytes_, untouched_bytes)),
      start_(mapping_) {
    std::size_t space = mapped_bytes_;
    std::align(huge_page_bytes, bytes, start_, space);
    madvise(start_, bytes, MADV_HUGEPAGE);  // If this fails, small pages work too, only slower.
}

HugePageMemory::~HugePageMemory() {
    munmap(mapping_, mapped_bytes_);
}

}  // namespace adit::cpu
