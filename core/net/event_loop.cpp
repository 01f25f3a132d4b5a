#include "net/event_loop.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

#include <map>
#include <utility>

namespace adit::net {

namespace asio = boost::asio;
using boost::system::error_code;

namespace {

class AsioTimer final : public Clock::TimerDriver, public std::enable_shared_from_this<AsioTimer> {
public:
    explicit AsioTimer(asio::io_context& context) : timer_{context} {}

    void start(Duration delay, std::function<void()> handler) override {
        handler_ = std::move(handler);
        timer_.expires_after(delay);
        timer_.async_wait([weak = weak_from_this(), generation = ++generation_](const error_code&) {
            if (const auto self = weak.lock(); self && self->generation_ == generation) {
                std::exchange(self->handler_, nullptr)();
            }
        });
    }

    void cancel() override {
        ++generation_;
        timer_.cancel();
        handler_ = nullptr;
    }

private:
    asio::steady_timer timer_;
    /// Asio cannot cancel a wait that has already expired, so each wait checks that it is the latest.
    std::uint64_t generation_ = 0;
    std::function<void()> handler_;
};

}  // namespace

struct EventLoop::Impl {
    asio::io_context context{1};
    asio::executor_work_guard<asio::io_context::executor_type> keep_running{context.get_executor()};
    asio::signal_set signals{context};
    std::map<int, std::function<void()>> signal_handlers;

    void wait_for_signal() {
        signals.async_wait([this](const error_code& error, int signal) {
            if (!error) {
                wait_for_signal();
                const auto handler = signal_handlers.at(signal);  // a copy, since it may replace itself
                handler();
            }
        });
    }
};

EventLoop::EventLoop() : impl_{std::make_unique<Impl>()} {
    impl_->wait_for_signal();
}

EventLoop::~EventLoop() = default;

void EventLoop::run() {
    impl_->context.run();
    impl_->context.restart();
}

void EventLoop::stop() {
    impl_->context.stop();
}

void EventLoop::post(std::function<void()> handler) {
    asio::post(impl_->context, std::move(handler));
}

void EventLoop::on_signal(int signal, std::function<void()> handler) {
    impl_->signal_handlers[signal] = std::move(handler);
    impl_->signals.add(signal);
}

asio::io_context& EventLoop::context() {
    return impl_->context;
}

std::shared_ptr<Clock::TimerDriver> EventLoop::make_timer() {
    return std::make_shared<AsioTimer>(context());
}

struct DescriptorWatch::Impl : std::enable_shared_from_this<Impl> {
    Impl(asio::io_context& context, int number) : descriptor{context, number} {}

    void wait(asio::posix::descriptor_base::wait_type readiness, std::function<void()> handler) {
        descriptor.async_wait(readiness,
                              [weak = weak_from_this(), handler = std::move(handler)](const error_code&) {
                                  if (!weak.expired()) {
                                      handler();
                                  }
                              });
    }

    asio::posix::stream_descriptor descriptor;
};

DescriptorWatch::DescriptorWatch(EventLoop& loop, int descriptor)
    : impl_{std::make_shared<Impl>(loop.context(), descriptor)} {}

DescriptorWatch::~DescriptorWatch() {
    impl_->descriptor.release();
}

void DescriptorWatch::when_readable(std::function<void()> handler) {
    impl_->wait(asio::posix::descriptor_base::wait_read, std::move(handler));
}

void DescriptorWatch::when_writable(std::function<void()> handler) {
    impl_->wait(asio::posix::descriptor_base::wait_write, std::move(handler));
}

}  // namespace adit::net
