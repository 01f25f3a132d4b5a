#include "worker/survey.hpp"

#include "worker/device.hpp"

#include <strings.h>

namespace adit::worker {
namespace {

/// The entries of a list that ends in a null, or is one.
template <class Pointer>
std::span<const Pointer> entries(const Pointer* list) {
    std::size_t size = 0;
    while (list != nullptr && list[size] != nullptr) {
        ++size;
    }
    return {list, size};
}

std::vector<std::string> texts(const char* const* list) {
    const auto all = entries(list);
    return {all.begin(), all.end()};
}

PluginInfo describe(const adit_plugin& plugin) {
    PluginInfo info{plugin.name, plugin.version, texts(plugin.algorithms), texts(plugin.architectures)};
    for (const adit_option_info* option : entries(plugin.options)) {
        info.options.push_back({option->name, option->description, option->type == ADIT_OPTION_INTEGER,
                                option->minimum, option->maximum, texts(option->choices)});
    }
    return info;
}

DeviceInfo describe(const adit_device_info& given) {
    adit_device_info info{};
    std::memcpy(&info, &given, std::min<std::size_t>(given.struct_size, sizeof info));
    return {.is_cpu = info.kind == ADIT_DEVICE_CPU,
            .priority = info.priority,
            .compute_units = info.compute_units,
            .memory_bytes = info.memory_bytes,
            .id = text_of(info.id),
            .name = text_of(info.name),
            .vendor = text_of(info.vendor),
            .pci = text_of(info.pci),
            .uuid = text_of(info.uuid),
            .kernel = text_of(info.kernel),
            .problem = text_of(info.problem)};
}

}  // namespace

void survey(const adit_plugin& plugin, const adit_host& host, const Survey& request, const Channel& channel) {
    channel.send(describe(plugin));
    if (request.list_devices &&
        (request.only_backend.empty() || strcasecmp(request.only_backend.c_str(), plugin.name) == 0)) {
        const auto visit = [](void* context, const adit_device_info* device) {
            static_cast<const Channel*>(context)->send(describe(*device));
        };
        call(plugin.enumerate, &host, +visit, const_cast<Channel*>(&channel));
    }
    channel.send(Surveyed{});
}

}  // namespace adit::worker
