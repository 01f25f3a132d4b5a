// The imaginary cards, with a driver that prints to both streams in every batch.
#include <adit/plugin.h>
#include <dlfcn.h>

#include <cstdint>
#include <cstdio>

namespace {

const adit_plugin* native = nullptr;

adit_status collect(adit_device* device, adit_batch_result* result, adit_message* message) {
    for (int count = 0; count < 200; ++count) {
        std::fputs("driver says \033[2J\"hello\"\n", stderr);
        std::fputs("driver chatters\n", stdout);
        std::fflush(stdout);
    }
    return native->collect(device, result, message);
}

}  // namespace

const adit_plugin* adit_plugin_entry(std::uint32_t host_abi_major) {
    void* const entry = dlsym(dlopen(NATIVE_PLUGIN, RTLD_NOW), "adit_plugin_entry");
    native = reinterpret_cast<decltype(&adit_plugin_entry)>(entry)(host_abi_major);
    static adit_plugin table = *native;
    table.name = "talkative";
    table.collect = collect;
    return &table;
}
