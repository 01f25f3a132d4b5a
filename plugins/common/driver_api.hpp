// The calls that CUDA's driver API and HIP have in common. Apart from their names they are the same: the
// same arguments, flags and status codes.
#pragma once

#include <adit/plugin.h>

#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "common/shared_library.hpp"

namespace adit::gpu {

/// As adit_device_info has it. Empty for the values that stand for "none".
std::string format_uuid(const std::array<unsigned char, 16>& bytes);

enum class Dialect { cuda, hip };

struct DriverApi {
    /// Binds every pointer below. Throws ADIT_UNSUPPORTED if the library lacks one.
    DriverApi(const SharedLibrary& library, Dialect dialect);

    /// Unless the status is 0, throws an sdk::Error that says what could not be done and why.
    void check(int status, const char* action, adit_status failure = ADIT_DEVICE_LOST) const;

    /// Starts the driver and counts its cards. Throws ADIT_UNSUPPORTED if it does not start.
    int start() const;

    /// The handle of the card at an index below start().
    int card_at(int index) const;

    /// Starts the driver and finds the card with this id. Throws ADIT_INVALID_ARGUMENT if there is none.
    int card_named(const std::string& id) const;

    /// Fills all but vendor, compute_units, kernel and problem.
    adit_device_info describe(int card) const;

    /// Starts the driver and describes each card. One that fails is logged and left out.
    std::vector<adit_device_info> describe_all(
        const adit_host& host, const std::function<adit_device_info(int card)>& describe_card) const;

    static constexpr int out_of_memory = 2;
    static constexpr int not_found = 500;
    static constexpr int not_ready = 600;

    std::function<std::string(int status)> status_name;

    int (*init)(unsigned flags);
    int (*device_count)(int* count);
    int (*device_get)(int* card, int index);
    int (*device_name)(char* name, int size, int card);
    int (*device_memory)(std::size_t* bytes, int card);
    int (*device_pci)(char* address, int size, int card);
    int (*device_uuid)(void* sixteen_bytes, int card);  ///< null before ROCm 5.2
    int (*device_attribute)(int* value, int attribute, int card);

    int (*memory_info)(std::size_t* free, std::size_t* total);
    int (*memory_allocate)(void** address, std::size_t bytes);
    int (*memory_free)(void* address);
    int (*host_allocate)(void** address, std::size_t bytes, unsigned flags);
    int (*host_free)(void* address);
    int (*copy_to_device)(void* target, const void* source, std::size_t bytes, void* stream);
    int (*copy_to_host)(void* target, const void* source, std::size_t bytes, void* stream);

    int (*stream_create)(void** stream, unsigned flags);
    int (*stream_destroy)(void* stream);
    int (*stream_query)(void* stream);
    int (*event_create)(void** event, unsigned flags);
    int (*event_destroy)(void* event);
    int (*event_record)(void* event, void* stream);
    int (*event_wait)(void* event);

    int (*module_load)(void** module, const void* image);
    int (*module_unload)(void* module);
    int (*module_function)(void** function, void* module, const char* symbol);
    int (*launch)(void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                  unsigned block_y, unsigned block_z, unsigned shared_bytes, void* stream, void** arguments,
                  void** extra);
};

}  // namespace adit::gpu
