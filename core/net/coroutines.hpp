// What this folder's coroutines share. No other folder includes this header, since Asio is slow to compile.
//
// GCC 12 miscompiles lambdas and braced temporaries inside a co_await expression, so give those a name first.
#pragma once

#include "net/event_loop.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>

#include <exception>
#include <memory>
#include <utility>

namespace adit::net {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;
using boost::system::error_code;
using boost::system::system_error;

/// Runs a coroutine, and keeps its owner alive until it ends. Its exception passes through EventLoop::run().
inline void spawn(EventLoop& loop, std::shared_ptr<void> owner, awaitable<void> coroutine) {
    asio::co_spawn(loop.context(), std::move(coroutine),
                   [owner = std::move(owner)](std::exception_ptr failure) {
                       if (failure) {
                           std::rethrow_exception(std::move(failure));
                       }
                   });
}

/// Use this in place of use_awaitable to have an operation's error stored rather than thrown.
inline auto store_in(error_code& error) {
    return asio::redirect_error(use_awaitable, error);
}

/// Reads one HTTP message, and gives buffer_overflow if it is longer than the buffer may grow. Beast's own
/// limits leave out the framing of chunks.
template <typename Stream, typename Parser>
awaitable<error_code> read_http(Stream& stream, boost::beast::flat_buffer& buffer, Parser& parser) {
    error_code error;
    for (std::size_t parsed = 0; !error && !parser.is_done();) {
        const std::size_t size = co_await http::async_read_some(stream, buffer, parser, store_in(error));
        parsed += size;
        if (parsed + buffer.size() > buffer.max_size()) {
            error = http::error::buffer_overflow;
        }
    }
    co_return error;
}

/// Whether the peer sent what is not HTTP or is too long. Any other error means that the connection ended.
inline bool is_bad_http(const error_code& error) {
    return error.category() == make_error_code(http::error::end_of_stream).category() &&
           error != http::error::end_of_stream && error != http::error::partial_message;
}

}  // namespace adit::net
