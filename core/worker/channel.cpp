// A message is written field by field, in this machine's byte order. Boost.PFR lists a struct's fields, so a
// new message needs no code here.
#include "worker/channel.hpp"

#include <boost/mp11/algorithm.hpp>
#include <boost/pfr/core.hpp>

#include <stdexcept>
#include <string_view>

namespace adit::worker {
namespace {

using os::Packet;
using Memory = std::shared_ptr<const os::SharedMemory>;

template <class Value>
concept Sequence = requires(Value value) { value.resize(0); };

template <class Value>
concept Variant = requires(Value value) { value.valueless_by_exception(); };

template <class Value>
void write(Packet& packet, const Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
        packet.bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::is_same_v<Value, Memory>) {
        write(packet, value != nullptr);
        packet.memory = value;
    } else if constexpr (Sequence<Value>) {
        write(packet, value.size());
        for (const auto& element : value) {
            write(packet, element);
        }
    } else if constexpr (Variant<Value>) {
        write(packet, value.index());
        std::visit([&](const auto& chosen) { write(packet, chosen); }, value);
    } else {
        boost::pfr::for_each_field(value, [&](const auto& field) { write(packet, field); });
    }
}

class Reader {
public:
    explicit Reader(const Packet& packet) : rest_(packet.bytes), memory_(packet.memory) {}

    template <class Value>
    void read(Value& value) {
        if constexpr (std::is_trivially_copyable_v<Value>) {
            require(rest_.size() >= sizeof value);
            rest_.copy(reinterpret_cast<char*>(&value), sizeof value);
            rest_.remove_prefix(sizeof value);
        } else if constexpr (std::is_same_v<Value, Memory>) {
            bool is_present = false;
            read(is_present);
            require(is_present == (memory_ != nullptr));
            value = memory_;
        } else if constexpr (Sequence<Value>) {
            value.resize(number_below(rest_.size()));
            for (auto& element : value) {
                read(element);
            }
        } else if constexpr (Variant<Value>) {
            constexpr std::size_t kinds = std::variant_size_v<Value>;
            boost::mp11::mp_with_index<kinds>(number_below(kinds),
                                              [&](auto kind) { this->read(value.template emplace<kind>()); });
        } else {
            boost::pfr::for_each_field(value, [&](auto& field) { this->read(field); });
        }
    }

private:
    static void require(bool holds) {
        if (!holds) {
            throw std::runtime_error("a message between Adit's processes is garbled");
        }
    }

    std::size_t number_below(std::size_t limit) {
        std::size_t number = 0;
        read(number);
        require(number < limit);
        return number;
    }

    std::string_view rest_;
    Memory memory_;
};

}  // namespace

template <class Message>
Packet encode(const Message& message) {
    Packet packet;
    write(packet, message);
    return packet;
}

template <class Message>
Message decode(const Packet& packet) {
    Message message;
    Reader(packet).read(message);
    return message;
}

template Packet encode(const Command&);
template Packet encode(const Report&);
template Command decode(const Packet&);
template Report decode(const Packet&);

}  // namespace adit::worker
