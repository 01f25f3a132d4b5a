#include "common/runtime/driver_api.hpp"

#include <adit/plugin.hpp>
#include <array>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace adit::gpu {
namespace {

std::function<std::string(int)> bind_status_name(const SharedLibrary& library, DriverKind kind) {
    if (kind == DriverKind::hip) {
        const char* (*name_of)(int) = nullptr;
        library.bind(name_of, "hipGetErrorName");
        return name_of;
    }
    CudaErrorName get_name = nullptr;
    library.bind(get_name, "cuGetErrorName");
    return [get_name](int status) {
        const char* name = nullptr;
        return get_name(status, &name) == 0 ? name : "error " + std::to_string(status);
    };
}

std::string pci_address(const DriverApi& api, int card) {
    std::array<char, 32> buffer{};
    api.check(api.device_pci(buffer.data(), buffer.size() - 1, card), "read a card's PCI address");
    return lower_case(buffer.data());
}

}  // namespace

std::string format_uuid(const std::array<unsigned char, 16>& bytes) {
    // ROCm gives "XX" and zeros to every card that has no serial number.
    if (bytes == std::array<unsigned char, 16>{} || bytes == std::array<unsigned char, 16>{'X', 'X'}) {
        return {};
    }
    std::string text = to_hex(bytes);
    for (const std::size_t place : {8, 13, 18, 23}) {
        text.insert(place, 1, '-');
    }
    return text;
}

DriverApi::DriverApi(const SharedLibrary& library, DriverKind kind)
    : status_name(bind_status_name(library, kind)) {
    const bool is_cuda = kind == DriverKind::cuda;
    const auto bind = [&](auto& member, const char* cuda, const char* hip) {
        library.bind(member, is_cuda ? cuda : hip);
    };
#define ADIT_BIND(member, cuda, hip) bind(member, #cuda, #hip);
    ADIT_DRIVER_CALLS(ADIT_BIND)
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

int DriverApi::attribute(int card, int number) const {
    int value = 0;
    check(device_attribute(&value, number, card), "read a card's properties");
    return value;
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
