#pragma once

#include "os/process.hpp"
#include "worker/packet.hpp"

#include <optional>

namespace adit::worker {

/// One end of the socket between the supervisor and a worker. Any thread may send; one receives.
class Channel {
public:
    /// Where a worker finds its end.
    static constexpr int worker_descriptor = os::channel_descriptor;

    static std::pair<Channel, Channel> make_pair();

    explicit Channel(os::Descriptor socket) : socket_(std::move(socket)) {}

    /// Never waits: returns false if the socket is full. What is sent to a worker that has gone is dropped.
    bool try_send(const Command& command) const;

    /// Waits for room.
    void send(const Report& report) const;

    /// Whether receive() would return at once, after waiting so long at most.
    bool wait(std::chrono::milliseconds timeout) const;
    /// The same, for any of several.
    static bool wait_for_any(const std::vector<const Channel*>& channels, std::chrono::milliseconds timeout);

    /// Waits. Empty once the other end has gone and all that it sent has been read.
    template <class Message>
    std::optional<Message> receive() {
        const auto packet = receive_packet();
        return packet ? std::optional(decode<Message>(*packet)) : std::nullopt;
    }

    /// The other end sees this one as gone, and can still send its last words.
    void hang_up() const noexcept;

    int descriptor() const noexcept { return socket_.number(); }

private:
    bool send_packet(Packet packet, int flags) const;
    std::optional<Packet> receive_packet();

    os::Descriptor socket_;
    std::string buffer_;
};

}  // namespace adit::worker
