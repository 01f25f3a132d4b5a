// The device options that the GPU plugins share.
#pragma once

#include <adit/plugin.hpp>
#include <optional>
#include <string>

#include "common/runtime/kernel_interface.hpp"

namespace adit::gpu {

inline constexpr adit_option_info dataset_chunks_option{
    .struct_size = sizeof(adit_option_info),
    .type = ADIT_OPTION_INTEGER,
    .name = "dataset_chunks",
    .description = "Spread the DAG over at least this many buffers",
    .minimum = 1,
    .maximum = ADIT_MAX_CHUNKS};

inline constexpr adit_option_info kernel_file_option{
    .struct_size = sizeof(adit_option_info),
    .type = ADIT_OPTION_TEXT,
    .name = "kernel_file",
    .description = "Load the kernels from this file instead of the embedded ones"};

/// The list of choices must end in a null.
constexpr adit_option_info architecture_option(const char* const* choices) {
    return {.struct_size = sizeof(adit_option_info),
            .type = ADIT_OPTION_TEXT,
            .name = "architecture",
            .description = "Use this architecture's embedded kernels instead of the best ones for the card",
            .choices = choices};
}

inline constexpr const char* hashes_in_flight_choices[] = {"4", "8", nullptr};

inline constexpr adit_option_info hashes_in_flight_option{
    .struct_size = sizeof(adit_option_info),
    .type = ADIT_OPTION_TEXT,
    .name = "hashes_in_flight",
    .description = "Ethash hashes that a group of threads mixes side by side, instead of the tuned number",
    .choices = hashes_in_flight_choices};

inline constexpr adit_option_info nonces_per_thread_option{
    .struct_size = sizeof(adit_option_info),
    .type = ADIT_OPTION_INTEGER,
    .name = "nonces_per_thread",
    .description = "Nonces of a batch that each thread hashes, instead of the tuned number",
    .minimum = 1,
    .maximum = 64};

inline constexpr adit_option_info longest_batch_option{
    .struct_size = sizeof(adit_option_info),
    .type = ADIT_OPTION_INTEGER,
    .name = "longest_batch_ms",
    .description = "How long a batch may run until it finds a share; 0 keeps all batches short",
    .minimum = 0,
    .maximum = 250};

inline constexpr adit_option_info memory_limit_option{
    .struct_size = sizeof(adit_option_info),
    .type = ADIT_OPTION_INTEGER,
    .name = "memory_limit_mib",
    .description = "Allocate at most this many MiB on the card",
    .minimum = 1,
    .maximum = 1 << 20};

/// They are in the order of ADIT_SKIP_MISSING and ADIT_FETCH_MISSING.
inline constexpr const char* missing_pages_choices[] = {"skip", "host", nullptr};

inline constexpr adit_option_info missing_pages_option{
    .struct_size = sizeof(adit_option_info),
    .type = ADIT_OPTION_TEXT,
    .name = "missing_pages",
    .description =
        "Skip the hashes that need a part of the DAG that does not fit, or read that part from the host",
    .choices = missing_pages_choices};

inline constexpr const char* block_size_choices[] = {"64",  "128", "192", "256",  "320",  "384",
                                                     "512", "640", "768", "1024", nullptr};

inline constexpr adit_option_info block_size_option{
    .struct_size = sizeof(adit_option_info),
    .type = ADIT_OPTION_TEXT,
    .name = "block_size",
    .description = "Threads in a block of ProgPoW's kernel, instead of the tuned number",
    .choices = block_size_choices};

inline constexpr const char* tables_choices[] = {"1", "2", "4", "8", nullptr};

inline constexpr adit_option_info tables_option{
    .struct_size = sizeof(adit_option_info),
    .type = ADIT_OPTION_TEXT,
    .name = "tables",
    .description = "Copies of ProgPoW's table in a block's local memory, instead of the tuned number",
    .choices = tables_choices};

inline constexpr adit_option_info lanes_option{
    .struct_size = sizeof(adit_option_info),
    .type = ADIT_OPTION_INTEGER,
    .name = "lanes",
    .description = "ProgPoW's lanes that one thread computes, instead of the tuned number",
    .minimum = 1,
    .maximum = 2};

/// Returns the option's value, or else the fallback, or else its minimum. Throws ADIT_INVALID_ARGUMENT if it
/// is out of range.
u32 bounded_integer(const sdk::Options& options, const adit_option_info& option,
                    std::optional<std::int64_t> fallback = {});

/// Reads the kernel_file, if the user named one. Throws ADIT_INVALID_ARGUMENT if it is unreadable,
/// empty, cut short or too large, or if an architecture is forced as well.
std::optional<std::string> read_kernel_file(const sdk::Options& options);

}  // namespace adit::gpu
