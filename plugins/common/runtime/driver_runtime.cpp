#include "common/runtime/driver_runtime.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace adit::gpu {

DriverRuntime::DriverRuntime(DriverApi api, DeviceTraits traits, std::function<int()> make_current)
    : api_(std::move(api)), traits_(std::move(traits)), make_current_(std::move(make_current)) {
    select_card();
    for (Handle& stream : streams_) {
        stream = create_stream();
    }
    signal_stream_ = create_stream();
    void* event = nullptr;
    api_.check(api_.event_create(&event, DriverApi::event_blocking_sync | DriverApi::event_disable_timing),
               "create an event");
    event_ = Handle(event, api_.event_destroy);
}

DriverRuntime::Handle DriverRuntime::create_stream() const {
    void* stream = nullptr;
    api_.check(api_.stream_create(&stream, DriverApi::stream_non_blocking), "create a stream");
    return {stream, api_.stream_destroy};
}

int DriverRuntime::load(const void* image, const char* action) {
    void* module = nullptr;
    const int status = api_.module_load(&module, image);
    if (status == 0) {
        module_ = Handle(module, api_.module_unload);
    } else if (status == DriverApi::out_of_memory) {
        api_.check(status, action);
    }
    return status;
}

void DriverRuntime::load_kernel_file(const std::string& content) {
    const std::string action = "load the kernel_file on " + traits_.name;
    api_.check(load(content.c_str(), action.c_str()), action.c_str(), ADIT_INVALID_ARGUMENT);
}

Module DriverRuntime::load_module(std::string image) const {
    // ROCm does not copy an image, and may read it as long as the module lasts.
    struct Loaded {
        std::string image;
        Handle module;
        std::map<std::string, DriverKernel> kernels;
    };
    const auto loaded = std::make_shared<Loaded>(Loaded{std::move(image)});
    void* module = nullptr;
    api_.check(api_.module_load(&module, loaded->image.c_str()), "load a compiled program", ADIT_UNSUPPORTED);
    loaded->module = Handle(module, api_.module_unload);
    return [this, loaded](const std::string& symbol) {
        DriverKernel& kernel = loaded->kernels[symbol];
        api_.check(api_.module_function(&kernel.function, loaded->module.get(), symbol.c_str()),
                   "load a kernel", ADIT_UNSUPPORTED);
        return std::shared_ptr<void>(loaded, &kernel);
    };
}

std::uint64_t DriverRuntime::free_bytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    const int status = api_.memory_info(&free, &total);
    // ROCm says this of a working card if the kernel's driver does not tell it how much is available.
    if (status == DriverApi::invalid_value) {
        return traits_.memory_bytes - std::min(allocated_bytes_, traits_.memory_bytes);
    }
    api_.check(status, "read the free memory");
    return free;
}

Buffer DriverRuntime::allocate(std::uint64_t bytes) {
    void* address = nullptr;
    const int status = api_.memory_allocate(&address, bytes);
    if (status == DriverApi::out_of_memory) {
        return nullptr;
    }
    api_.check(status, "allocate memory on the card");
    allocated_bytes_ += bytes;
    return {address, [this, bytes](void* unused) {
                api_.memory_free(unused);
                allocated_bytes_ -= bytes;
            }};
}

// Drivers refuse to pin memory with several statuses. A card that is lost fails its next call too.
Buffer DriverRuntime::allocate_in_host(std::uint64_t bytes) {
    void* address = nullptr;
    if (api_.host_allocate(&address, bytes, DriverApi::host_memory_mapped) != 0) {
        return nullptr;
    }
    const Handle pinned(address, api_.host_free);
    void* on_device = nullptr;
    return api_.host_device_address(&on_device, address, 0) == 0 ? Buffer(pinned, on_device) : nullptr;
}

std::shared_ptr<void> DriverRuntime::allocate_staging(std::size_t bytes) {
    void* address = nullptr;
    api_.check(api_.host_allocate(&address, bytes, 0), "allocate pinned host memory");
    return {address, api_.host_free};
}

Kernel DriverRuntime::find_kernel(const std::string& symbol) {
    DriverKernel& kernel = kernels_[symbol];
    const int status = api_.module_function(&kernel.function, module_.get(), symbol.c_str());
    if (status == DriverApi::not_found) {
        return nullptr;
    }
    api_.check(status, "load a kernel");
    return &kernel;
}

void DriverRuntime::write(unsigned queue, const Buffer& target, std::uint64_t offset,
                          std::span<const std::byte> bytes) {
    std::byte* start = static_cast<std::byte*>(target.get()) + offset;
    api_.check(api_.copy_to_device(start, bytes.data(), bytes.size(), streams_.at(queue).get()),
               "copy to the card");
}

void DriverRuntime::read(unsigned queue, const Buffer& source, std::uint64_t offset,
                         std::span<std::byte> bytes) {
    const std::byte* start = static_cast<const std::byte*>(source.get()) + offset;
    api_.check(api_.copy_to_host(bytes.data(), start, bytes.size(), streams_.at(queue).get()),
               "copy from the card");
}

void DriverRuntime::launch(unsigned queue, Kernel kernel, std::uint32_t blocks, std::uint32_t block_threads,
                           std::span<const Argument> arguments) {
    std::vector<void*> values;
    values.reserve(arguments.size());
    for (const Argument& argument : arguments) {
        values.push_back(const_cast<void*>(argument.value));
    }
    const auto& [function, shared_bytes] = *static_cast<const DriverKernel*>(kernel);
    api_.check(api_.launch(function, blocks, 1, 1, block_threads, 1, 1, shared_bytes,
                           streams_.at(queue).get(), values.data(), nullptr),
               "launch a kernel");
}

bool DriverRuntime::is_idle(unsigned queue) {
    const int status = api_.stream_query(streams_.at(queue).get());
    if (status == DriverApi::not_ready) {
        return false;
    }
    api_.check(status, "wait for the card");
    return true;
}

// Waiting on the stream itself may spin. Waiting on an event made for blocking does not.
void DriverRuntime::wait(unsigned queue) {
    if (is_idle(queue)) {
        return;
    }
    api_.check(api_.event_record(event_.get(), streams_.at(queue).get()), "wait for the card");
    api_.check(api_.event_wait(event_.get()), "wait for the card");
}

void DriverRuntime::signal(const Buffer& target, const std::uint32_t* word) noexcept {
    if (make_current_() == 0) {
        api_.copy_to_device(target.get(), word, sizeof *word, signal_stream_.get());
    }
}

}  // namespace adit::gpu
