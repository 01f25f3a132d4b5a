#include "worker/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <cstring>

namespace adit::worker {
namespace {

constexpr std::size_t max_packet_bytes = 64 * 1024;

/// The arguments of sendmsg and recvmsg, with room for one descriptor.
struct Envelope {
    explicit Envelope(std::string& bytes) : data{bytes.data(), bytes.size()} {}
    Envelope(const Envelope&) = delete;

    iovec data;
    alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))]{};
    msghdr header{
        .msg_iov = &data, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
};

}  // namespace

std::pair<Channel, Channel> Channel::make_pair() {
    int ends[2];
    os::checked(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), "create a socket for a worker");
    return {Channel(os::Descriptor(ends[0])), Channel(os::Descriptor(ends[1]))};
}

bool Channel::try_send(const Command& command) const {
    return send_packet(encode(command), MSG_DONTWAIT);
}

void Channel::send(const Report& report) const {
    send_packet(encode(report), 0);
}

bool Channel::send_packet(Packet packet, int flags) const {
    if (packet.bytes.size() > max_packet_bytes) {
        throw std::length_error("a message between Adit's processes is over 64 KiB");
    }
    Envelope envelope(packet.bytes);
    if (packet.memory) {
        const int memory = packet.memory->descriptor();
        cmsghdr* control = CMSG_FIRSTHDR(&envelope.header);
        control->cmsg_len = CMSG_LEN(sizeof memory);
        control->cmsg_level = SOL_SOCKET;
        control->cmsg_type = SCM_RIGHTS;
        std::memcpy(CMSG_DATA(control), &memory, sizeof memory);
    } else {
        envelope.header.msg_controllen = 0;
    }
    const auto sent = TEMP_FAILURE_RETRY(sendmsg(descriptor(), &envelope.header, flags | MSG_NOSIGNAL));
    if (sent < 0 && errno != EAGAIN && errno != EPIPE && errno != ECONNRESET) {
        os::checked(sent, "send between Adit's processes");
    }
    return sent >= 0 || errno != EAGAIN;
}

bool Channel::wait(std::chrono::milliseconds timeout) const {
    return wait_for_any({this}, timeout);
}

bool Channel::wait_for_any(const std::vector<const Channel*>& channels, std::chrono::milliseconds timeout) {
    std::vector<pollfd> requests;
    requests.reserve(channels.size());
    for (const Channel* channel : channels) {
        requests.push_back({.fd = channel->descriptor(), .events = POLLIN});
    }
    const int milliseconds = static_cast<int>(std::max<std::int64_t>(timeout.count(), 0));
    return os::checked(TEMP_FAILURE_RETRY(poll(requests.data(), requests.size(), milliseconds)),
                       "wait for a worker") > 0;
}

std::optional<Packet> Channel::receive_packet() {
    buffer_.resize(max_packet_bytes);
    Envelope envelope(buffer_);
    ssize_t size = 0;
    // ECONNRESET comes once, ahead of the other end's last words, if it left anything unread.
    do {
        size = recvmsg(descriptor(), &envelope.header, MSG_CMSG_CLOEXEC);
    } while (size < 0 && (errno == EINTR || errno == ECONNRESET));
    if (os::checked(size, "receive between Adit's processes") == 0) {
        return std::nullopt;
    }
    Packet packet{buffer_.substr(0, static_cast<std::size_t>(size))};
    if (const cmsghdr* control = CMSG_FIRSTHDR(&envelope.header)) {
        int memory = -1;
        std::memcpy(&memory, CMSG_DATA(control), sizeof memory);
        packet.memory = std::make_shared<const os::SharedMemory>(os::Descriptor(memory));
    }
    return packet;
}

void Channel::hang_up() const noexcept {
    shutdown(descriptor(), SHUT_WR);
}

}  // namespace adit::worker
