#include "common/runtime/shared_library.hpp"

#include <dlfcn.h>

#include <adit/plugin.hpp>

namespace adit::gpu {

SharedLibrary::SharedLibrary(std::initializer_list<const char*> names, const std::string& absent) {
    std::string causes;
    for (const char* name : names) {
        handle_ = dlopen(name, RTLD_NOW | RTLD_LOCAL);
        if (handle_ != nullptr) {
            name_ = name;
            return;
        }
        // A missing file needs no explanation, but one that exists and fails to load does.
        const std::string cause = dlerror();
        if (!cause.starts_with(std::string(name) + ": cannot open shared object file: No such file")) {
            causes += (causes.empty() ? "" : "; ") + cause;
        }
    }
    throw sdk::Error(
        ADIT_UNSUPPORTED,
        absent + " (" + (causes.empty() ? "there is no " + std::string(*names.begin()) : causes) + ")");
}

void* SharedLibrary::find(const char* symbol) const noexcept {
    return dlsym(handle_, symbol);
}

void* SharedLibrary::require(const char* symbol) const {
    void* address = find(symbol);
    if (address == nullptr) {
        throw sdk::Error(ADIT_UNSUPPORTED, name_ + " is too old: it lacks " + symbol);
    }
    return address;
}

}  // namespace adit::gpu
