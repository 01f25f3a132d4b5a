#include "net/http_codec.hpp"
#include "net/socks5.hpp"
#include "unit/pools/expect_text.hpp"

namespace adit::net {
namespace {

using namespace std::string_literals;
using test::holds;

TEST(Socks5, LogsInAndLeavesANameToTheProxy) {
    Socks5Handshake handshake{{.user = "me", .password = "pw"}, "pool", 0x1234};
    EXPECT_EQ(handshake.first().send, "\5\2\0\2"s);
    EXPECT_EQ(handshake.next("\5\2").send, "\1\2me\2pw");
    EXPECT_EQ(handshake.next("\1\0"s).send, "\5\1\0\3\4pool\x12\x34"s);
    EXPECT_EQ(handshake.next("\5\0\0\3\3"s).expect, 5U);
    EXPECT_EQ(handshake.next("abc\0\0"s).expect, 0U);
}

TEST(Socks5, SendsAnAddressAsOne) {
    Socks5Handshake v4{{}, "127.0.0.1", 1};
    EXPECT_EQ(v4.first().send, "\5\1\0"s);
    EXPECT_EQ(v4.next("\5\0"s).send, "\5\1\0\1\x7f\0\0\1\0\1"s);
    Socks5Handshake v6{{}, "::1", 1};
    EXPECT_EQ(v6.next("\5\0"s).send, "\5\1\0\4"s + std::string(15, '\0') + "\1\0\1"s);
    EXPECT_EQ(v6.next("\5\0\0\4\0"s).expect, 17U);
}

TEST(Socks5, EachRefusalNamesItsCause) {
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{"HT"}, "not SOCKS5"},
        {{"\5\xff"}, "needs a login"},
        {{"\5\2", "\1\1"}, "refused the user"},
        {{"\5\0"s, "\5\5\0\1\0"s}, "connection refused"},
        {{"\5\0"s, "\5\xff\0\1\0"s}, "unknown error"},
        {{"\5\0"s, "\5\0\0\7\0"s}, "not SOCKS5"},
    };
    for (const auto& [replies, cause] : cases) {
        Socks5Handshake handshake{{.user = "me"}, "pool", 1};
        std::string message;
        try {
            for (const auto& reply : replies) {
                handshake.next(reply);
            }
        } catch (const Socks5Error& error) {
            message = error.what();
        }
        EXPECT_TRUE(holds(message, cause));
    }
}

TEST(Http, APostHasThePathTheHostAndAnyLogin) {
    const auto post =
        http_post(pools::parse_pool_url("https://Aladdin:open%20sesame@[::1]:8545/a%40b"), "{}");
    for (const std::string part :
         {"POST /a%40b HTTP/1.1\r\n", "Host: [::1]:8545\r\n", "Content-Type: application/json\r\n",
          "Authorization: Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==\r\n", "Content-Length: 2\r\n\r\n{}"}) {
        EXPECT_TRUE(holds(post, part));
    }
    EXPECT_FALSE(holds(http_post(pools::parse_pool_url("http://wallet@node"), "{}"), "Authorization"));
}

TEST(Http, ReadsEachFramingByteByByte) {
    const std::vector<std::pair<std::string, bool>> cases{
        {"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}", true},
        {"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{\r\n1\r\n}\r\n0\r\n\r\n", true},
        {"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 2\r\n\r\n{}", false},
        {"HTTP/1.0 200 OK\r\n\r\n{}", false},
    };
    for (const auto& [text, keep_alive] : cases) {
        HttpResponseReader reader;
        std::optional<HttpResponse> response;
        for (const char byte : text) {
            ASSERT_FALSE(response) << text;
            response = reader.read({&byte, 1});
        }
        response = response ? response : reader.read_end();
        EXPECT_EQ(response.value().body, "{}") << text;
        EXPECT_EQ(response.value().keep_alive, keep_alive) << text;
    }
}

TEST(Http, RefusesWhatIsNotAWholeResponseOfBoundedSize) {
    const std::string status = "HTTP/1.1 200 OK\r\n";
    for (const auto& text : {"{\"id\":1}\r\n\r\n"s, status + "Content-Length: 99999999999\r\n\r\n",
                             status + "\r\n" + std::string(20'000, ' '), status + std::string(20'000, 'a'),
                             status + "Transfer-Encoding: chunked\r\n\r\n1;" + std::string(70'000, 'a')}) {
        EXPECT_THROW(HttpResponseReader{}.read(text), HttpError) << text.substr(0, 60);
    }
    HttpResponseReader cut_short;
    EXPECT_FALSE(cut_short.read_end());
    EXPECT_FALSE(cut_short.read(status + "Content-Length: 2\r\n\r\n{"));
    EXPECT_THROW(cut_short.read_end(), HttpError);
}

}  // namespace
}  // namespace adit::net
