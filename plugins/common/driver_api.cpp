#include "common/driver_api.hpp"

#include <adit/plugin.hpp>
#include <array>
#include <cctype>

namespace adit::gpu {
namespace {

std::function<std::string(int)> bind_status_name(const SharedLibrary& library, Dialect dialect) {
    if (dialect == Dialect::hip) {
        const char* (*name_of)(int) = nullptr;
        library.bind(name_of, "hipGetErrorName");
        return name_of;
    }
    int (*get_name)(int, const char**) = nullptr;
    library.bind(get_name, "cuGetErrorName");
    return [get_name](int status) {
        const char* name = nullptr;
        return get_name(status, &name) == 0 ? name : "error " + std::to_string(status);
    };
}

std::string pci_address(const DriverApi& api, int card) {
    std::array<char, 32> buffer{};
    api.check(api.device_pci(buffer.data(), buffer.size() - 1, card), "read a card's PCI address");
    std::string address = buffer.data();
    for (char& letter : address) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    return address;
}

}  // namespace

std::string format_uuid(const std::array<unsigned char, 16>& bytes) {
    // ROCm gives "XX" and zeros to every card that has no serial number.
    if (bytes == std::array<unsigned char, 16>{} || bytes == std::array<unsigned char, 16>{'X', 'X'}) {
        return {};
    }
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        if (i == 4 || i == 6 || i == 8 || i == 10) {
            text += '-';
        }
        text += {digits[bytes[i] / 16], digits[bytes[i] % 16]};
    }
    return text;
}

// CUDA's names carry the version that driver 470 has, whatever newer toolkits map them to.
DriverApi::DriverApi(const SharedLibrary& library, Dialect dialect)
    : status_name(bind_status_name(library, dialect)) {
    const bool is_cuda = dialect == Dialect::cuda;
    const auto bind = [&](auto& function, const char* cuda, const char* hip) {
        library.bind(function, is_cuda ? cuda : hip);
    };
    bind(init, "cuInit", "hipInit");
    bind(device_count, "cuDeviceGetCount", "hipGetDeviceCount");
    bind(device_get, "cuDeviceGet", "hipDeviceGet");
    bind(device_name, "cuDeviceGetName", "hipDeviceGetName");
    bind(device_memory, "cuDeviceTotalMem_v2", "hipDeviceTotalMem");
    bind(device_pci, "cuDeviceGetPCIBusId", "hipDeviceGetPCIBusId");
    bind(device_attribute, "cuDeviceGetAttribute", "hipDeviceGetAttribute");
    bind(memory_info, "cuMemGetInfo_v2", "hipMemGetInfo");
    bind(memory_allocate, "cuMemAlloc_v2", "hipMalloc");
    bind(memory_free, "cuMemFree_v2", "hipFree");
    bind(host_allocate, "cuMemHostAlloc", "hipHostMalloc");
    bind(host_free, "cuMemFreeHost", "hipHostFree");
    bind(copy_to_device, "cuMemcpyHtoDAsync_v2", "hipMemcpyHtoDAsync");
    bind(copy_to_host, "cuMemcpyDtoHAsync_v2", "hipMemcpyDtoHAsync");
    bind(stream_create, "cuStreamCreate", "hipStreamCreateWithFlags");
    bind(stream_destroy, "cuStreamDestroy_v2", "hipStreamDestroy");
    bind(stream_query, "cuStreamQuery", "hipStreamQuery");
    bind(event_create, "cuEventCreate", "hipEventCreateWithFlags");
    bind(event_destroy, "cuEventDestroy_v2", "hipEventDestroy");
    bind(event_record, "cuEventRecord", "hipEventRecord");
    bind(event_wait, "cuEventSynchronize", "hipEventSynchronize");
    bind(module_load, "cuModuleLoadData", "hipModuleLoadData");
    bind(module_unload, "cuModuleUnload", "hipModuleUnload");
    bind(module_function, "cuModuleGetFunction", "hipModuleGetFunction");
    bind(launch, "cuLaunchKernel", "hipModuleLaunchKernel");
    device_uuid = reinterpret_cast<decltype(device_uuid)>(
        library.find(is_cuda ? "cuDeviceGetUuid" : "hipDeviceGetUuid"));
}

void DriverApi::check(int status, const char* action, adit_status failure) const {
    if (status != 0) {
        throw sdk::Error(status == out_of_memory ? ADIT_OUT_OF_MEMORY : failure,
                         std::string("cannot ") + action + ": " + status_name(status));
    }
}

int DriverApi::start() const {
    check(init(0), "start the driver", ADIT_UNSUPPORTED);
    int count = 0;
    check(device_count(&count), "count the cards", ADIT_UNSUPPORTED);
    return count;
}

int DriverApi::card_at(int index) const {
    int card = 0;
    check(device_get(&card, index), "find a card");
    return card;
}

int DriverApi::card_named(const std::string& id) const {
    const int count = start();
    for (int index = 0; index < count; ++index) {
        try {
            const int card = card_at(index);
            if (pci_address(*this, card) == id) {
                return card;
            }
        } catch (const sdk::Error&) {
            continue;  // A dead card must not hide the ones after it.
        }
    }
    throw sdk::Error(ADIT_INVALID_ARGUMENT, "the driver sees no card at " + id);
}

adit_device_info DriverApi::describe(int card) const {
    adit_device_info info{.kind = ADIT_DEVICE_GPU, .priority = ADIT_PRIORITY_NATIVE};
    check(device_name(info.name, sizeof info.name - 1, card), "read a card's name");
    std::size_t bytes = 0;
    check(device_memory(&bytes, card), "read a card's memory size");
    info.memory_bytes = bytes;
    const std::string address = pci_address(*this, card);
    sdk::set_text(info.pci, address);
    sdk::set_text(info.id, address);
    std::array<unsigned char, 16> uuid{};
    if (device_uuid != nullptr && device_uuid(uuid.data(), card) == 0) {
        sdk::set_text(info.uuid, format_uuid(uuid));
    }
    return info;
}

std::vector<adit_device_info> DriverApi::describe_all(
    const adit_host& host, const std::function<adit_device_info(int card)>& describe_card) const {
    const int count = start();
    std::vector<adit_device_info> cards;
    for (int index = 0; index < count; ++index) {
        try {
            cards.push_back(describe_card(card_at(index)));
        } catch (const sdk::Error& error) {
            sdk::log(host, ADIT_LOG_WARNING,
                     "the driver's card " + std::to_string(index) + " is left out: " + error.what());
        }
    }
    return cards;
}

}  // namespace adit::gpu
