#include "opencl/kawpow_compiler.hpp"

#include "common/embedded.hpp"
#include "common/kawpow_source.hpp"
#include "common/kernel_interface.hpp"
#include "opencl/program.hpp"

namespace adit::opencl {
namespace {

gpu::SearchKernels search_kernels(const Owned<cl_program>& program, std::uint32_t block_threads) {
    const auto find = [&](const char* name) {
        return create("load a KawPow kernel", api().clReleaseKernel, api().clCreateKernel, program.get(),
                      gpu::entry_point(name).c_str());
    };
    // A kernel keeps its program.
    const auto both = std::make_shared<std::pair<Owned<cl_kernel>, Owned<cl_kernel>>>(
        find("kawpow_search"), find("kawpow_search_split"));
    return {both->first.get(), both->second.get(), block_threads, both};
}

}  // namespace

gpu::kawpow::Compiler kawpow_compiler(const adit_host& host, cl_context context, const Device& device,
                                      const Exchange& exchange) {
    const auto with = [&](const std::string& options, std::uint32_t block_threads) {
        return [=](const gpu::kawpow::Program& program) -> gpu::kawpow::Loader {
            const std::string source = gpu::kawpow::complete_source(gpu::embedded("kawpow.cl"), program);
            // Building a program loads it too.
            return [kernels = search_kernels(from_source(context, device, source, options), block_threads)] {
                return kernels;
            };
        };
    };
    gpu::kawpow::Compiler usual = with(exchange.options, ADIT_KAWPOW_THREADS);
    if (exchange.name != "ptx" || device.facts.nvidia_capability() != 900) {
        return usual;
    }
    // The driver allows more local memory than it reports.
    return gpu::kawpow::first_that_works(
        host, {{"its wide blocks", with(exchange.options + " -DADIT_KAWPOW_WIDE", ADIT_KAWPOW_WIDE_THREADS)},
               {"its usual blocks", usual}});
}

}  // namespace adit::opencl
