#include "monitor/client.hpp"

#include "support/deadline.hpp"
#include "support/loopback_server.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <boost/json/parse.hpp>

namespace adit::test {

ApiConnection::ApiConnection(std::uint16_t port) : socket_(connect_to_loopback(port)) {}

void ApiConnection::send(std::string_view bytes) const {
    ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

void ApiConnection::finish_sending() const {
    shutdown(socket_.get(), SHUT_WR);
}

std::string ApiConnection::read(std::size_t max_bytes) const {
    pollfd input{.fd = socket_.get(), .events = POLLIN};
    if (poll(&input, 1, static_cast<int>(patience.count())) != 1) {
        throw std::runtime_error("the server neither answers nor closes");
    }
    std::string bytes(max_bytes, '\0');
    bytes.resize(std::max<ssize_t>(recv(socket_.get(), bytes.data(), bytes.size(), 0), 0));
    return bytes;
}

std::string ApiConnection::read_line() const {
    std::string line;
    for (std::string byte; !(byte = read(1)).empty() && byte != "\n";) {
        line += byte;
    }
    return line;
}

std::string ApiConnection::read_to_end() const {
    std::string all;
    for (std::string bytes; !(bytes = read(4096)).empty();) {
        all += bytes;
    }
    return all;
}

Answer send_whole(std::uint16_t port, std::string_view bytes) {
    const ApiConnection connection(port);
    connection.send(bytes);
    const std::string all = connection.read_to_end();
    if (!all.starts_with("HTTP/1.1 ")) {
        return {.body = all};
    }
    const std::size_t body = all.find("\r\n\r\n") + 4;
    return {std::stoi(all.substr(9, 3)), all.substr(0, body), all.substr(body)};
}

Answer ask(std::uint16_t port, const std::string& request, const std::string& headers) {
    const std::string host =
        headers.starts_with("Host:") ? "" : "Host: 127.0.0.1:" + std::to_string(port) + "\r\n";
    return send_whole(port, request + " HTTP/1.1\r\n" + host + headers + "\r\n");
}

boost::json::value get_json(std::uint16_t port, const std::string& path) {
    return boost::json::parse(ask(port, "GET " + path).body);
}

boost::json::value call(std::uint16_t port, const std::string& method) {
    const ApiConnection connection(port);
    connection.send(R"({"id":1,"jsonrpc":"2.0","method":")" + method + "\"}\n");
    return boost::json::parse(connection.read_line()).at("result");
}

}  // namespace adit::test
