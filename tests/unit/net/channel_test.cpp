// Real channels against a scripted server on the loopback address.
#include "net/channel.hpp"

#include <gtest/gtest.h>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>

#include <future>
#include <thread>
#include <vector>

namespace adit::net {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using namespace std::chrono_literals;
using namespace std::string_literals;

const std::string ok = "HTTP/1.1 200 OK\r\n";
const std::string empty_object = ok + "Content-Length: 2\r\n\r\n{}";
const std::string hung_up = "the connection was closed by the other side";

testing::AssertionResult holds(const std::string& text, const std::string& part) {
    return testing::AssertionResult{text.find(part) != std::string::npos} << part << " in " << text;
}

/// The server's end of one connection. Its calls block, and do nothing once the client has gone.
struct Peer {
    void send(std::string_view bytes) { asio::write(socket, asio::buffer(bytes), ignored); }

    /// Reads a request whose body ends with a brace.
    std::string read_request() {
        std::string request;
        asio::read_until(socket, asio::dynamic_buffer(request), '}', ignored);
        return request;
    }

    std::string read_to_end() {
        std::string bytes;
        asio::read(socket, asio::dynamic_buffer(bytes), ignored);
        return bytes;
    }

    tcp::socket socket;
    boost::system::error_code ignored;
};

/// One channel and its server, which runs one script for each connection.
class Exchange {
public:
    using Script = std::function<void(Peer&)>;

    explicit Exchange(std::vector<Script> scripts)
        : server_{[this, all = std::move(scripts)] {
              for (const auto& script : all) {
                  Peer peer{acceptor_.accept()};
                  peer.socket.set_option(tcp::no_delay{true});
                  script(peer);
              }
          }} {}

    Route route() const {
        return {.host = "127.0.0.1", .port = acceptor_.local_endpoint().port(), .connect_timeout = 1min};
    }

    Route proxy_route(const std::string& host, const std::string& user = "",
                      const std::string& password = "") const {
        const Socks5Proxy proxy{"127.0.0.1", route().port, user, password};
        return {.host = host, .port = 0x1234, .proxy = proxy, .connect_timeout = 1min};
    }

    Route http_route() const {
        Route result = route();
        result.http = {
            "/a%40b", {{"X-Key", "value"}}, [](std::string_view line) { return line != "{once}"; }};
        return result;
    }

    /// Returns the channel's first event: "open", or the reason for closing.
    std::string open(Route way) {
        const auto note = [this](std::string_view text) {
            event_ = text;
            loop_.stop();
        };
        channel = network_.open_stream(std::move(way), {[note] { note("open"); }, note, note});
        return next_event();
    }

    /// Returns the next data or reason for closing, or nothing if neither comes in time.
    std::string next_event(Duration patience = 1min) {
        event_.clear();
        Timer timer{loop_};
        timer.start(patience, [this] { loop_.stop(); });
        loop_.run();
        return event_;
    }

    std::string ask(const std::string& line) {
        channel->send(line + '\n');
        return next_event();
    }

private:
    asio::io_context context_;
    tcp::acceptor acceptor_{context_, {asio::ip::address_v4::loopback(), 0}};
    std::jthread server_;
    EventLoop loop_;
    SocketNetwork network_{loop_};
    std::string event_;

public:
    std::unique_ptr<Channel> channel;
};

/// Sends the replies at once, and keeps what the client sends.
Exchange::Script proxy_script(const std::string& replies, std::string& received) {
    return [replies, &received](Peer& peer) {
        peer.send(replies);
        received = peer.read_to_end();
    };
}

void answer_one(Peer& peer) {
    peer.read_request();
    peer.send(empty_object);
}

TEST(Socks5, LogsInAndLeavesANameToTheProxy) {
    std::string received;
    {
        Exchange exchange{{proxy_script("\5\2\1\0\5\0\0\3\3xyz\0\0data"s, received)}};
        ASSERT_EQ(exchange.open(exchange.proxy_route("pool", "me", "pw")), "open");
        EXPECT_EQ(exchange.next_event(), "data");
    }
    EXPECT_EQ(received, "\5\2\0\2\1\2me\2pw\5\1\0\3\4pool\x12\x34"s);
}

TEST(Socks5, SendsAnAddressAsOne) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"127.0.0.1", "\1\x7f\0\0\1"s}, {"::1", "\4"s + std::string(15, '\0') + "\1"}};
    for (const auto& [host, encoded] : cases) {
        std::string received;
        {
            Exchange exchange{{proxy_script("\5\0\5\0\0"s + encoded + "\0\0data"s, received)}};
            ASSERT_EQ(exchange.open(exchange.proxy_route(host)), "open");
            EXPECT_EQ(exchange.next_event(), "data");
        }
        EXPECT_EQ(received, "\5\1\0\5\1\0"s + encoded + "\x12\x34");
    }
}

TEST(Socks5, EachRefusalNamesItsCause) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"HT", "the SOCKS5 proxy failed: its reply is not SOCKS5"},
        {"\5\xff", "needs a login"},
        {"\5\2\1\1", "refused the user"},
        {"\5\0\5\5\0\1\0"s, "connection refused"},
        {"\5\0\5\xff\0\1\0"s, "unknown error"},
        {"\5\0\5\0\0\7\0"s, "not SOCKS5"},
    };
    for (const auto& [replies, cause] : cases) {
        std::string received;
        Exchange exchange{{proxy_script(replies, received)}};
        EXPECT_TRUE(holds(exchange.open(exchange.proxy_route("pool", "me")), cause));
    }
}

TEST(Channel, NamesTheStepThatTimedOut) {
    Exchange exchange{{&Peer::read_to_end}};
    Route route = exchange.proxy_route("pool");
    route.connect_timeout = 300ms;
    EXPECT_EQ(exchange.open(route), "the SOCKS5 proxy timed out");
}

TEST(Channel, LooksUpANameAndReportsTheEnd) {
    Exchange exchange{{[](Peer& peer) { peer.send(peer.read_request()); }}};
    Route route = exchange.route();
    route.host = "localhost";
    ASSERT_EQ(exchange.open(route), "open");
    EXPECT_EQ(exchange.ask("{}"), "{}\n");
    EXPECT_EQ(exchange.next_event(), hung_up);
}

TEST(Channel, DropsAPeerThatLeavesTooMuchUnread) {
    Exchange exchange{{&Peer::read_to_end}};
    ASSERT_EQ(exchange.open(exchange.route()), "open");
    EXPECT_EQ(exchange.ask(std::string(300'000, 'a')), "the other side does not read what is sent to it");
    EXPECT_EQ(exchange.channel->unwritten_lines(), 1U);
}

TEST(Http, APostHasThePathTheHostAndTheHeaders) {
    std::promise<std::string> request;
    Exchange exchange{{[&](Peer& peer) { request.set_value(peer.read_request()); }}};
    ASSERT_EQ(exchange.open(exchange.http_route()), "open");
    EXPECT_EQ(exchange.ask("{}"), hung_up);
    EXPECT_EQ(request.get_future().get(),
              "POST /a%40b HTTP/1.1\r\nHost: 127.0.0.1:" + std::to_string(exchange.route().port) +
                  "\r\nX-Key: value\r\nContent-Length: 2\r\n\r\n{}");
}

TEST(Http, ReadsEachFramingByteByByteAndKeepsTheConnectionIfItMay) {
    const std::vector<std::pair<std::string, bool>> cases{
        {empty_object, true},
        {ok + "Transfer-Encoding: chunked\r\n\r\n1\r\n{\r\n1\r\n}\r\n0\r\n\r\n", true},
        {ok + "Connection: close\r\nContent-Length: 2\r\n\r\n{}", false},
        {"HTTP/1.0 200 OK\r\n\r\n{}", false},
    };
    for (const auto& [response, keeps_alive] : cases) {
        std::vector<Exchange::Script> scripts{[text = response, goes_on = keeps_alive](Peer& peer) {
            peer.read_request();
            for (const char byte : text) {
                peer.send({&byte, 1});
                std::this_thread::sleep_for(100us);
            }
            if (goes_on) {
                answer_one(peer);
            }
        }};
        scripts.resize(keeps_alive ? 1 : 2, answer_one);
        Exchange exchange{scripts};
        ASSERT_EQ(exchange.open(exchange.http_route()), "open");
        EXPECT_EQ(exchange.ask("{}"), "{}\n") << response;
        EXPECT_EQ(exchange.ask("{once}"), "{}\n") << response;
    }
}

TEST(Http, RefusesWhatIsNotAWholeResponseOfBoundedSize) {
    const std::string chunked = ok + "Transfer-Encoding: chunked\r\n\r\n";
    std::string padded_chunks;
    for (int count = 0; count < 70; ++count) {
        padded_chunks += "1;" + std::string(1000, 'a') + "\r\n \r\n";
    }
    const std::vector<std::pair<std::string, std::string>> cases{
        {"{\"id\":1}\r\n\r\n", "unusable: bad version"},
        {ok + "Content-Length: 99999999999\r\n\r\n", "unusable: body limit"},
        {ok + "\r\n" + std::string(20'000, ' '), "unusable: body limit"},
        {ok + std::string(20'000, 'a'), "unusable: header limit"},
        {chunked + "1;" + std::string(70'000, 'a'), "longer than 65536 bytes"},
        {chunked + padded_chunks, "longer than 65536 bytes"},
        {ok + "Content-Length: 2\r\n\r\n{", "unusable: partial message"},
        {"HTTP/1.1 503 Busy\r\nContent-Length: 0\r\n\r\n", "HTTP status 503"},
    };
    for (const auto& [response, cause] : cases) {
        Exchange exchange{{[text = response](Peer& peer) {
            peer.read_request();
            peer.send(text);
        }}};
        ASSERT_EQ(exchange.open(exchange.http_route()), "open");
        EXPECT_TRUE(holds(exchange.ask("{}"), cause));
    }
}

TEST(Http, RepeatsARequestThatMetAClosingConnectionOnlyIfItMay) {
    const auto answer_one_and_drop_one = [](Peer& peer) {
        answer_one(peer);
        peer.read_request();
    };
    Exchange exchange{{answer_one_and_drop_one, answer_one_and_drop_one}};
    ASSERT_EQ(exchange.open(exchange.http_route()), "open");
    EXPECT_EQ(exchange.ask("{}"), "{}\n");
    EXPECT_EQ(exchange.ask("{}"), "{}\n");
    EXPECT_EQ(exchange.ask("{once}\n{later}"), hung_up);
    EXPECT_EQ(exchange.channel->unwritten_lines(), 1U);
}

TEST(Http, ConnectsAgainWhenTheServerHasEndedAnIdleConnection) {
    std::promise<void> may_end;
    std::promise<void> has_ended;
    const auto end_when_idle = [&](Peer& peer) {
        answer_one(peer);
        may_end.get_future().wait();
        peer.send("HTTP/1.1 408");
        has_ended.set_value();
    };
    Exchange exchange{{end_when_idle, answer_one}};
    ASSERT_EQ(exchange.open(exchange.http_route()), "open");
    EXPECT_EQ(exchange.ask("{}"), "{}\n");
    may_end.set_value();
    has_ended.get_future().wait();
    EXPECT_EQ(exchange.next_event(50ms), "");
    EXPECT_EQ(exchange.ask("{once}"), "{}\n");
}

}  // namespace
}  // namespace adit::net
