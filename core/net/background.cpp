#include "net/background.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

namespace adit::net {

struct Background::Impl {
    Impl(EventLoop& event_loop, std::size_t threads) : loop(event_loop), pool(threads) {}

    EventLoop& loop;
    boost::asio::thread_pool pool;
};

Background::Background(EventLoop& loop, std::size_t threads) : impl_(std::make_shared<Impl>(loop, threads)) {}

Background::~Background() = default;

void Background::run(std::function<Continuation()> task) {
    boost::asio::post(impl_->pool,
                      [&loop = impl_->loop, owner = std::weak_ptr(impl_), task = std::move(task)] {
                          loop.post([owner, continuation = task()] {
                              if (!owner.expired()) {
                                  continuation();
                              }
                          });
                      });
}

}  // namespace adit::net
