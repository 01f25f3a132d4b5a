#include "common/driver_cache.hpp"

#include <cstdlib>
#include <string>

namespace adit::gpu {

// NOLINTBEGIN(concurrency-mt-unsafe): the driver takes these from the environment alone
void confine_nvidia_cache(const adit_host& host) {
    if (std::getenv("CUDA_CACHE_PATH") != nullptr) {
        return;
    }
    if (host.cache_folder == nullptr || *host.cache_folder == '\0') {
        setenv("CUDA_CACHE_DISABLE", "1", 0);
        return;
    }
    setenv("CUDA_CACHE_PATH", (std::string(host.cache_folder) + "/nvidia").c_str(), 0);
    setenv("CUDA_CACHE_MAXSIZE", std::to_string(16 << 20).c_str(), 0);
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace adit::gpu
