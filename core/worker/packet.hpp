// Messages as bytes.
#pragma once

#include "worker/messages.hpp"

namespace adit::worker {

struct Packet {
    std::string bytes;
    std::shared_ptr<const os::SharedMemory> memory;  ///< travels as a descriptor
};

Packet encode(const Command& command);
Packet encode(const Report& report);

/// Message is Command or Report. Throws std::runtime_error on bytes that encode() did not make.
template <class Message>
Message decode(const Packet& packet);

}  // namespace adit::worker
