// Compiles only if the plugin's assumptions hold for the HIP headers on the include path.
#define __HIP_DISABLE_CPP_FUNCTIONS__  // no overloads
#include <hip/hip_runtime_api.h>

#include <string_view>

#include "common/driver_api.hpp"
#include "hip/abi.hpp"

#define ADIT_TEXT(name) #name
#define ADIT_EXPANDED_TEXT(name) ADIT_TEXT(name)

namespace adit::hip {
namespace {

constexpr PropertiesLayout layout = HIP_VERSION_MAJOR >= 6 ? rocm6_properties : rocm5_properties;
static_assert(std::string_view(ADIT_EXPANDED_TEXT(hipGetDeviceProperties)) == layout.getter);
static_assert(sizeof(hipDeviceProp_t) == layout.bytes);
static_assert(offsetof(hipDeviceProp_t, gcnArchName) == layout.architecture_offset);
static_assert(sizeof(hipDeviceProp_t::gcnArchName) == architecture_bytes);
static_assert(sizeof(hipUUID) == 16);

static_assert(hipDeviceAttributeMultiprocessorCount == attribute_compute_units);
static_assert(hipDeviceScheduleBlockingSync == schedule_blocking_sync);
static_assert(hipErrorOutOfMemory == gpu::DriverApi::out_of_memory);
static_assert(hipErrorNotReady == gpu::DriverApi::not_ready);
static_assert(hipErrorNotFound == gpu::DriverApi::not_found);
// The values that CUDA has, and that the shared runtime passes to both.
static_assert(hipSuccess == 0 && hipHostMallocDefault == 0 && hipStreamNonBlocking == 1);
static_assert(hipEventBlockingSync == 1 && hipEventDisableTiming == 2);

// Two functions are called alike if their pointers, and their integers of each size, are in the same places.
template <class Type>
constexpr std::size_t integer_bytes = sizeof(Type);
template <class Type>
constexpr std::size_t integer_bytes<Type*> = 0;

template <class... Ours, class... Theirs>
constexpr bool called_alike(int (*gpu::DriverApi::* /*ours*/)(Ours...),
                            hipError_t (* /*theirs*/)(Theirs...)) {
    return ((integer_bytes<Ours> == integer_bytes<Theirs>) && ...);
}

#define ADIT_SAME_CALL(member, function) static_assert(called_alike(&gpu::DriverApi::member, function))

ADIT_SAME_CALL(init, hipInit);
ADIT_SAME_CALL(device_count, hipGetDeviceCount);
ADIT_SAME_CALL(device_get, hipDeviceGet);
ADIT_SAME_CALL(device_name, hipDeviceGetName);
ADIT_SAME_CALL(device_memory, hipDeviceTotalMem);
ADIT_SAME_CALL(device_pci, hipDeviceGetPCIBusId);
ADIT_SAME_CALL(device_uuid, hipDeviceGetUuid);
ADIT_SAME_CALL(device_attribute, hipDeviceGetAttribute);
ADIT_SAME_CALL(memory_info, hipMemGetInfo);
ADIT_SAME_CALL(memory_allocate, hipMalloc);
ADIT_SAME_CALL(memory_free, hipFree);
ADIT_SAME_CALL(host_allocate, hipHostMalloc);
ADIT_SAME_CALL(host_free, hipHostFree);
ADIT_SAME_CALL(copy_to_device, hipMemcpyHtoDAsync);
ADIT_SAME_CALL(copy_to_host, hipMemcpyDtoHAsync);
ADIT_SAME_CALL(stream_create, hipStreamCreateWithFlags);
ADIT_SAME_CALL(stream_query, hipStreamQuery);
ADIT_SAME_CALL(stream_destroy, hipStreamDestroy);
ADIT_SAME_CALL(event_create, hipEventCreateWithFlags);
ADIT_SAME_CALL(event_destroy, hipEventDestroy);
ADIT_SAME_CALL(event_record, hipEventRecord);
ADIT_SAME_CALL(event_wait, hipEventSynchronize);
ADIT_SAME_CALL(module_load, hipModuleLoadData);
ADIT_SAME_CALL(module_unload, hipModuleUnload);
ADIT_SAME_CALL(module_function, hipModuleGetFunction);
ADIT_SAME_CALL(launch, hipModuleLaunchKernel);

}  // namespace
}  // namespace adit::hip
