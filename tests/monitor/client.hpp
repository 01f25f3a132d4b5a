// A client of the API on loopback, which shares no code with the server.
#pragma once

#include "support/descriptor.hpp"

#include <boost/json/value.hpp>

#include <cstdint>
#include <string>

namespace adit::test {

/// Its reads throw if the server stays silent beyond the tests' patience.
class ApiConnection {
public:
    explicit ApiConnection(std::uint16_t port);

    /// As much as the server takes before it closes.
    void send(std::string_view bytes) const;
    void finish_sending() const;

    std::string read_line() const;
    std::string read_to_end() const;

private:
    std::string read(std::size_t max_bytes) const;

    Descriptor socket_;
};

struct Answer {
    int status = 0;  ///< zero if it is not HTTP
    std::string head;
    std::string body;
};

/// Sends the bytes and reads until the server closes.
Answer send_whole(std::uint16_t port, std::string_view bytes);

/// "GET /", with further header lines that each end in CR LF. The host is 127.0.0.1 unless they name one.
Answer ask(std::uint16_t port, const std::string& request, const std::string& headers = "");

boost::json::value get_json(std::uint16_t port, const std::string& path);

/// The result of one of ethminer's methods.
boost::json::value call(std::uint16_t port, const std::string& method);

}  // namespace adit::test
