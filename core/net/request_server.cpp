#include "net/request_server.hpp"

#include "base/text.hpp"
#include "net/coroutines.hpp"
#include "net/host.hpp"

#include <boost/asio/read.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include <algorithm>
#include <deque>
#include <stdexcept>
#include <tuple>
#include <vector>

namespace adit::net {
namespace {

using namespace std::chrono_literals;

/// A client may send this much more after its last answer before its connection is reset.
constexpr std::size_t max_discarded_bytes = 64 * 1024;

http::response<http::string_body> response_of(const HttpReply& reply, bool with_body) {
    http::response<http::string_body> response{http::int_to_status(reply.status), 11, reply.body};
    response.set(http::field::content_type, reply.content_type);
    for (const auto& [name, value] : reply.headers) {
        response.set(name, value);
    }
    response.keep_alive(false);
    response.prepare_payload();
    if (!with_body) {
        response.body().clear();
    }
    return response;
}

HttpReply refusal_of(const error_code& error, bool has_header, std::size_t max_bytes) {
    using enum http::error;
    if (error == buffer_overflow || error == header_limit || error == body_limit) {
        return {has_header || error == body_limit ? 413U : 431U,
                "a request may be " + std::to_string(max_bytes) + " bytes long at most\n"};
    }
    return {400, "this is not an HTTP request: " + error.message() + '\n'};
}

HttpRequest request_of(const http::request<http::string_body>& message) {
    const std::string target{message.target()};
    HttpRequest request{std::string{message.method_string()}, target.substr(0, target.find('?'))};
    for (const auto& field : message) {
        const auto [entry, is_new] = request.headers.try_emplace(lower_case(field.name_string()));
        entry->second += (is_new ? "" : ", ") + std::string{field.value()};
    }
    return request;
}

/// Serves one connection. It reads no further while a request waits or its answer is being written, so it
/// holds at most one of each.
class Client : public std::enable_shared_from_this<Client> {
public:
    /// on_request asks the server to call answer() when it is this client's turn.
    Client(EventLoop& loop, tcp::socket socket, const ServerLimits& limits,
           std::function<void(std::weak_ptr<Client>)> on_request)
        : socket_{std::move(socket)},
          deadline_timer_{loop},
          answer_wait_{loop.context()},
          limits_{limits},
          on_request_{std::move(on_request)} {
        close_after(limits_.request_time);
    }

    awaitable<void> serve() {
        try {
            char first = 0;
            co_await socket_.async_receive(asio::buffer(&first, 1), tcp::socket::message_peek, use_awaitable);
            if (first == '{' || first == '[' || first == ' ' || first == '\t') {
                co_await serve_lines();
            } else {
                co_await serve_http();
            }
            // Closing with bytes unread would reset the connection, and the client might lose its answer.
            socket_.shutdown(tcp::socket::shutdown_send);
            std::string discarded;
            co_await asio::async_read(socket_, asio::dynamic_buffer(discarded, max_discarded_bytes),
                                      use_awaitable);
            close();
        } catch (const system_error&) {
            close();
        }
    }

    void answer(const RequestServer::Handlers& handlers) {
        close_after(limits_.request_time);
        call_handler_(handlers);
    }

    void close() {
        error_code ignored;
        std::ignore = socket_.close(ignored);
        end_wait();
    }

    bool is_open() const { return socket_.is_open(); }
    Time deadline() const { return deadline_; }

private:
    awaitable<void> serve_http() {
        boost::beast::flat_buffer buffer{limits_.request_bytes};
        http::request_parser<http::string_body> parser;
        parser.header_limit(static_cast<std::uint32_t>(limits_.request_bytes));
        parser.body_limit(limits_.request_bytes);
        const error_code error = co_await read_http(socket_, buffer, parser);
        if (error && !is_bad_http(error)) {
            throw system_error{error};
        }
        const HttpResponder respond = [weak = weak_from_this()](const HttpReply& reply) {
            if (const auto self = weak.lock()) {
                self->http_reply_ = reply;
                self->end_wait();
            }
        };
        call_handler_ = [&](const RequestServer::Handlers& handlers) {
            error ? respond(refusal_of(error, parser.is_header_done(), limits_.request_bytes))
                  : handlers.http(request_of(parser.get()), respond);
        };
        co_await wait_for_answer();
        const auto response = response_of(http_reply_, error || parser.get().method() != http::verb::head);
        co_await http::async_write(socket_, response, use_awaitable);
    }

    awaitable<void> serve_lines() {
        std::string input;
        for (;; close_after(limits_.idle_time)) {
            error_code error;
            co_await asio::async_read_until(socket_, asio::dynamic_buffer(input, limits_.request_bytes + 1),
                                            '\n', store_in(error));
            if (error == asio::error::not_found) {
                co_return;  // The line is too long.
            }
            LineReply reply;
            // Some tools end their one line by closing their side, so what is left then counts as a line.
            if (const std::size_t length = input.find('\n'); !input.empty()) {
                call_handler_ = [&](const RequestServer::Handlers& handlers) {
                    reply = handlers.line(std::string_view{input}.substr(0, length));
                    end_wait();
                };
                co_await wait_for_answer();
                reply.text += '\n';
                co_await asio::async_write(socket_, asio::buffer(reply.text), use_awaitable);
                input.erase(0, input.find_first_not_of("\r\n", length));
            }
            if (error) {
                throw system_error{error};
            }
            if (reply.is_last) {
                co_return;
            }
        }
    }

    /// Joins the server's queue, and waits until the handler has replied. Throws if the client is closed.
    awaitable<void> wait_for_answer() {
        if (is_open()) {
            answer_wait_.expires_at(Time::max());
            on_request_(weak_from_this());
            error_code cancelled;
            co_await answer_wait_.async_wait(store_in(cancelled));
        }
        if (!is_open()) {
            throw system_error{asio::error::operation_aborted};
        }
        close_after(limits_.request_time);
    }

    /// Ends wait_for_answer(), even if that has not begun to wait yet.
    void end_wait() { answer_wait_.expires_at(Time{}); }

    void close_after(Duration time) {
        deadline_ = std::chrono::steady_clock::now() + time;
        deadline_timer_.start(time, [this] { close(); });
    }

    tcp::socket socket_;
    Time deadline_;
    Timer deadline_timer_;
    asio::steady_timer answer_wait_;
    ServerLimits limits_;
    std::function<void(std::weak_ptr<Client>)> on_request_;
    std::function<void(const RequestServer::Handlers&)> call_handler_;  ///< For the request that waits.
    HttpReply http_reply_;
};

tcp::acceptor listen_on(asio::io_context& context, const std::string& host, std::uint16_t port) {
    try {
        const auto found = tcp::resolver{context}.resolve(host, std::to_string(port), tcp::resolver::passive);
        return {context, found.begin()->endpoint()};
    } catch (const system_error& failure) {
        throw std::runtime_error{"cannot listen on " + authority(host, port) + ": " +
                                 failure.code().message()};
    }
}

}  // namespace

class RequestServer::Impl : public std::enable_shared_from_this<Impl> {
public:
    Impl(EventLoop& loop, tcp::acceptor acceptor, Handlers handlers, ServerLimits limits)
        : loop_{loop},
          acceptor_{std::move(acceptor)},
          handlers_{std::move(handlers)},
          limits_{limits},
          accept_timer_{loop},
          rest_timer_{loop} {}

    // NOLINTNEXTLINE(bugprone-exception-escape): cancelling a timer cannot fail.
    ~Impl() {
        for (const auto& client : clients_) {
            client->close();
        }
    }

    tcp::endpoint endpoint() const { return acceptor_.local_endpoint(); }

    void accept() {
        acceptor_.async_accept([weak = weak_from_this()](const error_code& error, tcp::socket socket) {
            if (const auto self = weak.lock()) {
                if (!error) {
                    self->admit(std::move(socket));
                }
                // The pause bounds the rate of connections, and prevents a spin when descriptors run out.
                self->accept_timer_.start(error ? 100ms : 2ms, [server = self.get()] { server->accept(); });
            }
        });
    }

private:
    void admit(tcp::socket socket) {
        std::erase_if(clients_, [](const auto& client) { return !client->is_open(); });
        if (clients_.size() >= limits_.connections) {
            const auto displaced = std::ranges::min_element(clients_, {}, &Client::deadline);
            (*displaced)->close();
            clients_.erase(displaced);
        }
        std::erase_if(waiting_, [](const auto& client) { return client.expired(); });
        const auto on_request = [this](std::weak_ptr<Client> client) {
            waiting_.push_back(std::move(client));
            if (!is_resting_) {
                answer_next();
            }
        };
        clients_.push_back(std::make_shared<Client>(loop_, std::move(socket), limits_, on_request));
        spawn(loop_, clients_.back(), clients_.back()->serve());
    }

    void answer_next() {
        is_resting_ = !waiting_.empty();
        if (!is_resting_) {
            return;
        }
        const auto client = waiting_.front().lock();
        waiting_.pop_front();
        const Time start = loop_.now();
        if (client && client->is_open()) {
            client->answer(handlers_);
        }
        // The upper bound matters after a reload, or when the process has been suspended.
        rest_timer_.start(std::clamp<Duration>(9 * (loop_.now() - start), 1ms, 1s),
                          [this] { answer_next(); });
    }

    EventLoop& loop_;
    tcp::acceptor acceptor_;
    Handlers handlers_;
    ServerLimits limits_;
    Timer accept_timer_;
    Timer rest_timer_;
    bool is_resting_ = false;
    std::vector<std::shared_ptr<Client>> clients_;
    std::deque<std::weak_ptr<Client>> waiting_;
};

RequestServer::RequestServer(EventLoop& loop, const std::string& host, std::uint16_t port, Handlers handlers,
                             ServerLimits limits)
    : impl_{
          std::make_shared<Impl>(loop, listen_on(loop.context(), host, port), std::move(handlers), limits)} {
    impl_->accept();
}

RequestServer::~RequestServer() = default;

std::uint16_t RequestServer::port() const {
    return impl_->endpoint().port();
}

bool RequestServer::is_loopback() const {
    return impl_->endpoint().address().is_loopback();
}

}  // namespace adit::net
