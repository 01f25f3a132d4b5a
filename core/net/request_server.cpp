#include "net/request_server.hpp"

#include "base/text.hpp"
#include "pools/url.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include <algorithm>
#include <deque>
#include <sstream>
#include <utility>

namespace adit::net {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// Of what a client may still send once it has its last answer.
constexpr std::size_t max_discarded_bytes = 64 * 1024;

std::string serialised(const HttpReply& reply, bool with_body = true) {
    http::response<http::string_body> response{http::int_to_status(reply.status), 11, reply.body};
    response.set(http::field::content_type, reply.content_type);
    for (const auto& [name, value] : reply.headers) {
        response.set(name, value);
    }
    response.keep_alive(false);
    response.prepare_payload();
    std::ostringstream bytes;
    bytes << response.base() << (with_body ? reply.body : "");
    return bytes.str();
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

/// Cuts the bytes of one connection into requests, and turns those into the bytes of answers.
class Conversation {
public:
    explicit Conversation(std::size_t max_bytes) : max_bytes_{max_bytes} {
        parser_.header_limit(static_cast<std::uint32_t>(max_bytes));
        parser_.body_limit(max_bytes);
    }

    void add(std::string_view bytes) {
        if (!speaks_lines_) {
            speaks_lines_ = std::string_view{"{[ \t"}.find(bytes.front()) != std::string_view::npos;
        }
        unread_ += bytes;
        if (!*speaks_lines_) {
            received_ += bytes.size();
            parse();
        }
    }

    /// Some tools end their one line by closing their side.
    void add_end() {
        if (speaks_lines_ == true && !unread_.empty()) {
            unread_ += '\n';
        }
    }

    /// It may be a faulty one.
    bool has_request() const {
        if (speaks_lines_ == true) {
            return unread_.size() > max_bytes_ || unread_.find('\n') != std::string::npos;
        }
        return parser_.is_done() || refusal_;
    }

    void answer(const RequestServer::Handlers& handlers, const std::function<void(std::string)>& send) {
        is_over_ = true;
        const std::size_t length = unread_.find('\n');
        if (refusal_) {
            send(serialised(*refusal_));
        } else if (speaks_lines_ == false) {
            handlers.http(request_of(parser_.get()),
                          [send, with_body = parser_.get().method() != http::verb::head](
                              const HttpReply& reply) { send(serialised(reply, with_body)); });
        } else if (length > max_bytes_) {
            send("");
        } else {
            const LineReply reply = handlers.line(std::string_view{unread_}.substr(0, length));
            unread_.erase(0, std::min(unread_.find_first_not_of("\r\n", length), unread_.size()));
            is_over_ = reply.is_last;
            send(reply.text + '\n');
        }
    }

    bool is_over() const { return is_over_; }

private:
    void parse() {
        error_code error;
        while (!error && !unread_.empty() && !parser_.is_done()) {
            unread_.erase(0, parser_.put(asio::buffer(unread_), error));
        }
        if (received_ > max_bytes_ || error == http::error::header_limit ||
            error == http::error::body_limit) {
            const bool is_body = parser_.is_header_done() || error == http::error::body_limit;
            refusal_ = {is_body ? 413U : 431U,
                        "a request may be " + std::to_string(max_bytes_) + " bytes long at most\n"};
        } else if (error && error != http::error::need_more) {
            refusal_ = {400, "this is not an HTTP request: " + error.message() + '\n'};
        }
    }

    std::size_t max_bytes_;
    std::optional<bool> speaks_lines_;
    std::string unread_;
    std::size_t received_ = 0;
    http::request_parser<http::string_body> parser_;
    std::optional<HttpReply> refusal_;
    bool is_over_ = false;
};

/// Reads no further while a request waits or its answer is being written, so it holds one of each at most.
/// Owned by the server alone, so that dropping it ends its handlers.
class Client : public std::enable_shared_from_this<Client> {
public:
    Client(EventLoop& loop, tcp::socket socket, const ServerLimits& limits,
           std::function<void(std::weak_ptr<Client>)> on_request)
        : socket_{std::move(socket)},
          timer_{loop},
          limits_{limits},
          conversation_{limits.request_bytes},
          on_request_{std::move(on_request)} {}

    void expect_request(Clock::duration within) {
        allow(within);
        read_request();
    }

    void answer(const RequestServer::Handlers& handlers) {
        allow(limits_.request_time);
        conversation_.answer(handlers, [weak = weak_from_this()](std::string bytes) {
            if (const auto self = weak.lock(); self && self->is_open()) {
                self->output_ = std::move(bytes);
                self->allow(self->limits_.request_time);
                self->write();
            }
        });
    }

    bool is_open() const { return socket_.is_open(); }
    Clock::time_point deadline() const { return deadline_; }

private:
    template <class Step>
    auto then(Step step) {
        return [weak = weak_from_this(), step](const error_code& error, std::size_t size) {
            if (const auto self = weak.lock(); self && self->is_open()) {
                step(error, size);
            }
        };
    }

    void allow(Clock::duration time) {
        deadline_ = Clock::now() + time;
        timer_.start(time, [this] { close(); });
    }

    void read_request() {
        if (conversation_.has_request()) {
            on_request_(weak_from_this());
            return;
        }
        read([this](std::string_view bytes) {
            bytes.empty() ? conversation_.add_end() : conversation_.add(bytes);
            read_request();
        });
    }

    /// Gives no bytes at the end of the input, and after that closes: Asio does not report an end twice.
    template <class Step>
    void read(Step step) {
        if (has_ended_) {
            close();
            return;
        }
        socket_.async_read_some(asio::buffer(input_),
                                then([this, step](const error_code& error, std::size_t size) {
                                    has_ended_ = error.failed();
                                    step({input_.data(), size});
                                }));
    }

    void write() {
        if (!output_.empty()) {
            socket_.async_write_some(asio::buffer(output_),
                                     then([this](const error_code& error, std::size_t size) {
                                         output_.erase(0, size);
                                         error ? close() : write();
                                     }));
        } else if (conversation_.is_over()) {
            error_code ignored;
            std::ignore = socket_.shutdown(tcp::socket::shutdown_send, ignored);
            discard_input();
        } else {
            expect_request(limits_.idle_time);
        }
    }

    /// Closing with bytes unread would reset the connection, and the client might lose its answer.
    void discard_input() {
        read([this](std::string_view bytes) {
            discarded_ += bytes.size();
            discarded_ > max_discarded_bytes ? close() : discard_input();
        });
    }

    void close() {
        error_code ignored;
        std::ignore = socket_.close(ignored);
    }

    tcp::socket socket_;
    Timer timer_;
    ServerLimits limits_;
    Conversation conversation_;
    std::function<void(std::weak_ptr<Client>)> on_request_;
    Clock::time_point deadline_;
    std::array<char, 4096> input_{};
    std::string output_;
    std::size_t discarded_ = 0;
    bool has_ended_ = false;
};

tcp::acceptor listen_on(asio::io_context& context, const std::string& host, std::uint16_t port) {
    try {
        const auto found = tcp::resolver{context}.resolve(host, std::to_string(port), tcp::resolver::passive);
        return {context, found.begin()->endpoint()};
    } catch (const boost::system::system_error& failure) {
        throw std::runtime_error{"cannot listen on " + pools::authority(host, port) + ": " +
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

    tcp::endpoint endpoint() const { return acceptor_.local_endpoint(); }

    void accept() {
        acceptor_.async_accept([weak = weak_from_this()](const error_code& error, tcp::socket socket) {
            if (const auto self = weak.lock()) {
                if (!error) {
                    self->admit(std::move(socket));
                }
                // The pause bounds the rate of connections, and a spin when descriptors have run out.
                self->accept_timer_.start(error ? 100ms : 2ms, [server = self.get()] { server->accept(); });
            }
        });
    }

private:
    void admit(tcp::socket socket) {
        std::erase_if(clients_, [](const auto& client) { return !client->is_open(); });
        if (clients_.size() >= limits_.connections) {
            clients_.erase(std::ranges::min_element(clients_, {}, &Client::deadline));
        }
        std::erase_if(waiting_, [](const auto& client) { return client.expired(); });
        const auto on_request = [this](std::weak_ptr<Client> client) {
            waiting_.push_back(std::move(client));
            if (!is_resting_) {
                answer_next();
            }
        };
        clients_.push_back(std::make_shared<Client>(loop_, std::move(socket), limits_, on_request));
        clients_.back()->expect_request(limits_.request_time);
    }

    void answer_next() {
        is_resting_ = !waiting_.empty();
        if (!is_resting_) {
            return;
        }
        const auto client = waiting_.front().lock();
        waiting_.pop_front();
        const Clock::time_point start = Clock::now();
        if (client && client->is_open()) {
            client->answer(handlers_);
        }
        // The upper bound is for a reload, or a spell in which the process did not run at all.
        rest_timer_.start(std::clamp<Clock::duration>(9 * (Clock::now() - start), 1ms, 1s),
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
