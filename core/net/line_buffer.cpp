#include "net/line_buffer.hpp"

#include <algorithm>
#include <utility>

namespace adit::net {

std::optional<std::string> LineBuffer::take_line(std::string_view& input) {
    const auto length = std::min(input.find('\n'), input.size());
    overflowed_ = overflowed_ || partial_.size() + length > max_line_bytes;
    if (overflowed_) {
        return std::nullopt;
    }
    partial_ += input.substr(0, length);
    input.remove_prefix(length);
    if (input.empty()) {
        return std::nullopt;
    }
    input.remove_prefix(1);
    if (partial_.ends_with('\r')) {
        partial_.pop_back();
    }
    return std::exchange(partial_, {});
}

}  // namespace adit::net
