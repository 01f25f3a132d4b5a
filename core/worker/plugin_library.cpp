#include "worker/plugin_library.hpp"

#include <boost/dll/shared_library.hpp>

#include <dlfcn.h>
#include <cstddef>
#include <string>
#include <string_view>

namespace adit::worker {
namespace {

constexpr const char* entry_name = "adit_plugin_entry";
constexpr std::size_t first_minor_bytes = offsetof(adit_plugin, extension) + sizeof(adit_plugin::extension);

using Entry = const adit_plugin*(std::uint32_t);

Entry& find_entry(const std::filesystem::path& path) {
    namespace dll = boost::dll;
    // Drivers leave threads and exit handlers behind, which would crash in an unloaded library.
    const auto mode = static_cast<dll::load_mode::type>(RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    std::error_code failure;
    const dll::shared_library library(std::filesystem::absolute(path), failure, mode);
    if (failure) {
        const char* cause = dlerror();
        throw LoadError("it cannot be loaded: " + (cause != nullptr ? cause : failure.message()));
    }
    if (!library.has(entry_name)) {
        throw LoadError(std::string("it is not an Adit plugin: it does not export ") + entry_name);
    }
    return library.get<Entry>(entry_name);
}

template <class... Pointers>
bool all_set(Pointers... pointers) {
    return (... && (pointers != nullptr));
}

bool is_valid_name(std::string_view name) {
    return !name.empty() && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == name.npos;
}

}  // namespace

const adit_plugin& load_plugin(const std::filesystem::path& path) {
    const adit_plugin* table = find_entry(path)(ADIT_ABI_MAJOR);
    if (table == nullptr) {
        throw LoadError("its entry point returned no table");
    }
    if (table->abi_major != ADIT_ABI_MAJOR) {
        throw LoadError("it was built for plugin ABI " + std::to_string(table->abi_major) +
                        ", and this Adit needs ABI " + std::to_string(ADIT_ABI_MAJOR));
    }
    if (table->struct_size < first_minor_bytes ||
        !all_set(table->name, table->version, table->algorithms, table->architectures, table->options,
                 table->enumerate, table->open, table->close, table->prepare, table->release,
                 table->read_items, table->submit, table->collect, table->cancel, table->extension)) {
        throw LoadError("its table is incomplete");
    }
    if (!is_valid_name(table->name)) {
        throw LoadError("its name is not made of lower-case letters, digits, '-' and '_'");
    }
    return *table;
}

}  // namespace adit::worker
