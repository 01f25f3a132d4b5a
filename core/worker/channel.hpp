#pragma once

#include "os/packet_socket.hpp"
#include "worker/messages.hpp"

#include <optional>
#include <utility>

namespace adit::worker {

/// These turn a Command or a Report into bytes and back. decode() throws std::runtime_error on garbled bytes.
template <class Message>
os::Packet encode(const Message& message);
template <class Message>
Message decode(const os::Packet& packet);

/// One end of the socket between the supervisor and a worker. Any thread may send, and one may receive.
class Channel : public os::PacketSocket {
public:
    static std::pair<Channel, Channel> make_pair() {
        return std::pair<Channel, Channel>(PacketSocket::make_pair());
    }

    explicit Channel(PacketSocket socket) : PacketSocket(std::move(socket)) {}

    /// Sends to the worker, and never waits. Returns false if the socket is full.
    bool try_send(const Command& command) const { return send_packet(encode(command), IfFull::give_up); }

    /// Sends to the supervisor, and waits for room if it must.
    void send(const Report& report) const { send_packet(encode(report), IfFull::wait); }

    /// Waits for a message. Returns nothing once the other end has closed and all its messages have been
    /// read.
    template <class Message>
    std::optional<Message> receive() {
        const auto packet = receive_packet();
        return packet ? std::optional(decode<Message>(*packet)) : std::nullopt;
    }
};

}  // namespace adit::worker
