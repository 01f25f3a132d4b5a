#include "opencl/runtime.hpp"

#include <adit/plugin.hpp>
#include <chrono>
#include <thread>
#include <utility>

namespace adit::opencl {
namespace {

constexpr std::chrono::microseconds poll_interval(500);

cl_mem memory_of(const gpu::Buffer& buffer) {
    return static_cast<cl_mem>(buffer.get());
}

// CL_COMPLETE is 0, later stages have lower numbers, and a failure is negative.
cl_int stage_of(cl_event command) {
    cl_int stage = CL_QUEUED;
    check(api().clGetEventInfo(command, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof stage, &stage, nullptr),
          "wait for the card");
    return stage;
}

}  // namespace

Runtime::Runtime(const Device& device)
    : traits_(device.facts.traits()),
      is_cpu_(device.info.kind == ADIT_DEVICE_CPU),
      driver_spins_(device.facts.is_nvidia_driver()),
      total_bytes_(device.info.memory_bytes) {
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(device.platform), 0};
    context_ = create("open the card", api().clReleaseContext, api().clCreateContext, properties.data(), 1,
                      &device.handle, nullptr, nullptr);
    const auto create_queue = [&] {
        return create("create a queue", api().clReleaseCommandQueue, api().clCreateCommandQueue, context(),
                      device.handle, 0);
    };
    for (Queue& queue : queues_) {
        queue.handle = create_queue();
    }
    signal_queue_ = create_queue();
}

void Runtime::use(Owned<cl_program> program) {
    kernels_.clear();
    program_ = std::move(program);
}

// Drivers find the memory only on a buffer's first use, so this uses it.
gpu::Buffer Runtime::allocate(std::uint64_t bytes) {
    cl_int status = CL_SUCCESS;
    cl_mem memory = api().clCreateBuffer(context(), CL_MEM_READ_WRITE, bytes, nullptr, &status);
    gpu::Buffer buffer;
    if (status == CL_SUCCESS) {
        allocated_bytes_ += bytes;
        buffer = {memory, [this, bytes](cl_mem unused) {
                      api().clReleaseMemObject(unused);
                      allocated_bytes_ -= bytes;
                  }};
        const cl_uint zero = 0;
        status = api().clEnqueueFillBuffer(queues_[0].handle.get(), memory, &zero, sizeof zero, 0, sizeof zero,
                                           0, nullptr, nullptr);
    }
    if (status == CL_SUCCESS) {
        status = api().clFinish(queues_[0].handle.get());
    }
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
        status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE) {
        return nullptr;
    }
    check(status, "allocate memory on the card");
    return buffer;
}

// Mapping a buffer is OpenCL's only way to pinned memory. With any other, NVIDIA's reads block and spin.
std::shared_ptr<void> Runtime::allocate_staging(std::size_t bytes) {
    const auto memory = create("allocate pinned host memory", api().clReleaseMemObject, api().clCreateBuffer,
                               context(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr);
    cl_int status = CL_SUCCESS;
    void* address = api().clEnqueueMapBuffer(signal_queue_.get(), memory.get(), CL_TRUE,
                                             CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr, &status);
    check(status, "map pinned host memory");
    return {address, [this, memory](void* mapped) {
                for (const Queue& queue : queues_) {
                    api().clFinish(queue.handle.get());
                }
                api().clEnqueueUnmapMemObject(signal_queue_.get(), memory.get(), mapped, 0, nullptr, nullptr);
                api().clFinish(signal_queue_.get());
            }};
}

gpu::Kernel Runtime::find_kernel(const std::string& symbol) {
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = api().clCreateKernel(program_.get(), symbol.c_str(), &status);
    if (status == CL_INVALID_KERNEL_NAME) {
        return nullptr;
    }
    check(status, "load a kernel");
    return kernels_.emplace_back(kernel, api().clReleaseKernel).get();
}

template <class Enqueue, class... Arguments>
void Runtime::start(unsigned queue, const char* action, Enqueue function, Arguments... arguments) {
    Queue& chosen = queues_.at(queue);
    cl_event command = nullptr;
    check(function(chosen.handle.get(), arguments..., 0, nullptr, &command), action);
    chosen.last_command = {command, api().clReleaseEvent};
    check(api().clFlush(chosen.handle.get()), action);
}

void Runtime::write(unsigned queue, const gpu::Buffer& target, std::span<const std::byte> bytes) {
    start(queue, "copy to the card", api().clEnqueueWriteBuffer, memory_of(target), CL_FALSE, 0, bytes.size(),
          bytes.data());
}

void Runtime::read(unsigned queue, const gpu::Buffer& source, std::uint64_t offset, std::span<std::byte> bytes) {
    start(queue, "copy from the card", api().clEnqueueReadBuffer, memory_of(source), CL_FALSE, offset,
          bytes.size(), bytes.data());
}

void Runtime::launch(unsigned queue, gpu::Kernel kernel, std::uint32_t blocks, std::uint32_t block_threads,
                     std::span<const gpu::Argument> arguments) {
    auto* const handle = static_cast<cl_kernel>(kernel);
    cl_uint index = 0;
    for (const gpu::Argument& argument : arguments) {
        check(api().clSetKernelArg(handle, index++, argument.size, argument.value), "pass a kernel's arguments");
    }
    const std::size_t group = block_threads;
    const std::size_t grid = blocks * group;
    start(queue, "launch a kernel", api().clEnqueueNDRangeKernel, handle, 1, nullptr, &grid, &group);
}

void Runtime::wait(unsigned queue) {
    const Owned<cl_event> command = std::exchange(queues_.at(queue).last_command, nullptr);
    if (!command) {
        return;
    }
    while (driver_spins_ && stage_of(command.get()) > CL_COMPLETE) {
        std::this_thread::sleep_for(poll_interval);
    }
    check(api().clFinish(queues_[queue].handle.get()), "wait for the card");
    check(stage_of(command.get()), "run the card's work");
}

void Runtime::signal(const gpu::Buffer& target, const std::uint32_t* word) noexcept {
    api().clEnqueueWriteBuffer(signal_queue_.get(), memory_of(target), CL_FALSE, 0, sizeof *word, word, 0, nullptr,
                               nullptr);
    api().clFlush(signal_queue_.get());
}

}  // namespace adit::opencl
