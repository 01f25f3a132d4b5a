// What core/os uses of a glibc newer than 2.27. The portable build includes this ahead of its files.
#pragma once

#include <spawn.h>

#if !__GLIBC_PREREQ(2, 34)
#include <algorithm>
#include <filesystem>
#include <string>

inline int posix_spawn_file_actions_addclosefrom_np(posix_spawn_file_actions_t* actions, int first) {
    // Other threads may open more before the child starts. To close one that is not open does no harm.
    constexpr int margin = 64;
    int highest = first;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
        highest = std::max(highest, std::stoi(entry.path().filename()));
    }
    int failure = 0;
    for (int number = first; failure == 0 && number <= highest + margin; ++number) {
        failure = posix_spawn_file_actions_addclose(actions, number);
    }
    return failure;
}
#endif
