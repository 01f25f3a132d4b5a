// The Runtime that the CUDA and HIP plugins share.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>

#include "common/runtime/driver_api.hpp"
#include "common/runtime/runtime.hpp"

namespace adit::gpu {

/// What a Kernel of this runtime points to.
struct DriverKernel {
    void* function = nullptr;
    unsigned dynamic_shared_bytes = 0;
};

class DriverRuntime : public Runtime {
public:
    /// `make_current` directs the calling thread to the card and returns the driver's status. Whatever it
    /// captures, such as a context, outlives all that the runtime creates.
    DriverRuntime(DriverApi api, DeviceTraits traits, std::function<int()> make_current);

    /// Loads the kernels, and returns the driver's status. After a refusal another image may be tried, but a
    /// lack of memory is thrown, naming the action. An image that is text must end in a zero byte.
    int load(const void* image, const char* action = "load the kernels");

    /// Loads the content of the user's kernel file. Throws ADIT_INVALID_ARGUMENT if the driver refuses it.
    void load_kernel_file(const std::string& content);

    /// Loads an image beside the kernels. Throws ADIT_UNSUPPORTED if the driver refuses it. Each pointer that
    /// the module gives is to a DriverKernel.
    Module load_module(std::string image) const;

    /// Directs the calling thread, which may be any, to the card.
    void select_card() const { api_.check(make_current_(), "select the card"); }

    const DriverApi& api() const { return api_; }

    const DeviceTraits& traits() const override { return traits_; }
    std::uint64_t free_bytes() override;
    Buffer allocate(std::uint64_t bytes) override;
    Buffer allocate_in_host(std::uint64_t bytes) override;
    std::shared_ptr<void> allocate_staging(std::size_t bytes) override;
    Kernel find_kernel(const std::string& symbol) override;
    void write(unsigned queue, const Buffer& target, std::uint64_t offset,
               std::span<const std::byte> bytes) override;
    void read(unsigned queue, const Buffer& source, std::uint64_t offset,
              std::span<std::byte> bytes) override;
    void launch(unsigned queue, Kernel kernel, std::uint32_t blocks, std::uint32_t block_threads,
                std::span<const Argument> arguments) override;
    bool is_idle(unsigned queue) override;
    void wait(unsigned queue) override;
    void signal(const Buffer& target, const std::uint32_t* word) noexcept override;

private:
    using Handle = std::shared_ptr<void>;

    Handle create_stream() const;

    DriverApi api_;
    DeviceTraits traits_;
    std::function<int()> make_current_;
    std::uint64_t allocated_bytes_ = 0;
    Handle module_;
    std::map<std::string, DriverKernel> kernels_;
    std::array<Handle, queue_count> streams_;
    Handle signal_stream_;
    Handle event_;
};

}  // namespace adit::gpu
