#include "net/host_lookup.hpp"

#include <netdb.h>

#include <array>
#include <atomic>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>

namespace adit::net {
namespace {

constexpr std::size_t max_addresses = 8;
constexpr int max_running_lookups = 64;

/// Of the whole process, since abandoned lookups outlive their loop.
std::atomic<int> running_lookups = 0;

}  // namespace

LookupResult look_up_host(const std::string& host) {
    const addrinfo hints{.ai_socktype = SOCK_STREAM};
    addrinfo* list = nullptr;
    if (const int error = getaddrinfo(host.c_str(), nullptr, &hints, &list); error != 0) {
        return {.error = gai_strerror(error)};
    }
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner{list, freeaddrinfo};
    LookupResult result;
    for (const auto* entry = list; entry && result.addresses.size() < max_addresses; entry = entry->ai_next) {
        std::array<char, NI_MAXHOST> text{};
        if (getnameinfo(entry->ai_addr, entry->ai_addrlen, text.data(), text.size(), nullptr, 0,
                        NI_NUMERICHOST) == 0) {
            result.addresses.emplace_back(text.data());
        }
    }
    return result;
}

struct HostLookup::Shared : std::enable_shared_from_this<Shared> {
    std::mutex mutex;
    EventLoop* loop = nullptr;  ///< null once abandoned
    Handler handler;            ///< touched only on the loop

    void finish(LookupResult result) {
        const std::scoped_lock lock{mutex};
        if (loop) {
            loop->post([self = shared_from_this(), result = std::move(result)] {
                if (self->handler) {
                    std::exchange(self->handler, nullptr)(result);
                }
            });
        }
    }
};

HostLookup::HostLookup(EventLoop& loop, std::function<LookupResult()> look_up, Handler handler)
    : shared_{std::make_shared<Shared>()} {
    shared_->loop = &loop;
    shared_->handler = std::move(handler);
    try {
        if (++running_lookups > max_running_lookups) {
            throw std::runtime_error{"too many earlier lookups are stuck"};
        }
        std::thread{[shared = shared_, look_up = std::move(look_up)] {
            auto result = look_up();
            --running_lookups;
            shared->finish(std::move(result));
        }}.detach();
    } catch (const std::runtime_error& error) {
        --running_lookups;
        shared_->finish({.error = error.what()});
    }
}

HostLookup::~HostLookup() {
    const std::scoped_lock lock{shared_->mutex};
    shared_->loop = nullptr;
    shared_->handler = nullptr;
}

}  // namespace adit::net
