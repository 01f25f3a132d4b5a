#include "cuda/driver.hpp"

namespace adit::cuda {
namespace {

constexpr unsigned schedule_blocking_sync = 4;
constexpr int limit_persisting_l2 = 6;
constexpr int jit_target = 9;
constexpr int jit_input_ptx = 1;
constexpr std::uintptr_t specific_target = 0x10000;

}  // namespace

Driver::Driver()
    : library_({"libcuda.so.1"}, "NVIDIA's driver is not installed"), api_(library_, gpu::Dialect::cuda) {
    library_.bind(version_, "cuDriverGetVersion");
    library_.bind(context_set_flags_, "cuDevicePrimaryCtxSetFlags_v2");
    library_.bind(context_retain_, "cuDevicePrimaryCtxRetain");
    library_.bind(context_release_, "cuDevicePrimaryCtxRelease_v2");
    library_.bind(context_set_current_, "cuCtxSetCurrent");
    library_.bind(get_limit_, "cuCtxGetLimit");
    library_.bind(set_limit_, "cuCtxSetLimit");
    library_.bind(reset_persisting_l2_, "cuCtxResetPersistingL2Cache");
    library_.bind(link_create_, "cuLinkCreate_v2");
    library_.bind(link_add_, "cuLinkAddData_v2");
    library_.bind(link_complete_, "cuLinkComplete");
    library_.bind(link_destroy_, "cuLinkDestroy");
}

int Driver::cuda_version() const {
    int version = 0;
    api_.check(version_(&version), "read the driver's version");
    return version;
}

int Driver::attribute(int card, Attribute which) const {
    int value = 0;
    api_.check(api_.device_attribute(&value, static_cast<int>(which), card), "read a card's properties");
    return value;
}

std::function<int()> Driver::open_context(int card) const {
    api_.check(context_set_flags_(card, schedule_blocking_sync), "set the card's way of waiting");
    void* retained = nullptr;
    api_.check(context_retain_(&retained, card), "open the card");
    std::shared_ptr<void> context(retained, [release = context_release_, card](void*) { release(card); });
    return [set_current = context_set_current_, context = std::move(context)] {
        return set_current(context.get());
    };
}

std::shared_ptr<void> Driver::reserve_l2(std::size_t bytes) const {
    std::size_t before = 0;
    if (get_limit_(&before, limit_persisting_l2) != 0 || set_limit_(limit_persisting_l2, bytes) != 0) {
        return nullptr;
    }
    return {nullptr, [before, reset = reset_persisting_l2_, set_limit = set_limit_](void*) {
                reset();
                set_limit(limit_persisting_l2, before);
            }};
}

std::string Driver::compile(const std::string& ptx, std::optional<int> specific_capability) const {
    const auto check = [&](int status) { api_.check(status, "compile PTX", ADIT_UNSUPPORTED); };
    std::uintptr_t target = specific_target + specific_capability.value_or(0);
    void* link = nullptr;
    check(link_create_(specific_capability ? 1 : 0, &jit_target, &target, &link));
    const std::unique_ptr<void, decltype(link_destroy_)> owner(link, link_destroy_);
    check(link_add_(link, jit_input_ptx, ptx.c_str(), ptx.size() + 1, "kernels", 0, nullptr, nullptr));
    const char* cubin = nullptr;
    std::size_t bytes = 0;
    check(link_complete_(link, &cubin, &bytes));
    return {cubin, bytes};
}

}  // namespace adit::cuda
