#include "net/host.hpp"

#include <boost/asio/ip/address_v6.hpp>

#include <atomic>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>

namespace adit::net {
namespace {

constexpr int max_running_lookups = 64;

/// This counts for the whole process, since abandoned lookups outlive their loop.
std::atomic<int> running_lookups = 0;

}  // namespace

std::string authority(std::string_view host, std::uint16_t port) {
    const std::string name{host};
    return (name.find(':') == std::string::npos ? name : "[" + name + "]") + ":" + std::to_string(port);
}

bool is_ipv6_address(const std::string& text) {
    boost::system::error_code error;
    boost::asio::ip::make_address_v6(text, error);
    return !error && text.find('%') == std::string::npos;
}

struct HostLookup::Shared : std::enable_shared_from_this<Shared> {
    std::mutex mutex;
    EventLoop* loop = nullptr;  ///< Null once the lookup is abandoned.
    Handler handler;            ///< Only the loop's thread touches it.

    void finish(os::LookupResult result) {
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

HostLookup::HostLookup(EventLoop& loop, std::function<os::LookupResult()> look_up, Handler handler)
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
