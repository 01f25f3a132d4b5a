#include "pools/dialects/request_table.hpp"

#include <algorithm>

namespace adit::pools {
namespace {

/// Ethermine sends some errors under this id, whatever the request's was.
constexpr std::uint16_t stray_error_id = 999;

}  // namespace

std::uint16_t RequestTable::add(Request request) {
    do {
        ++last_id_;
    } while (last_id_ == 0 || last_id_ == stray_error_id || find(last_id_));
    request.id = last_id_;
    requests_.push_back(std::move(request));
    return last_id_;
}

const Request* RequestTable::find(const json::value& id) const {
    const auto found = std::ranges::find(requests_, integer_of(id).value_or(0), &Request::id);
    return found == requests_.end() ? nullptr : &*found;
}

std::optional<Request> RequestTable::take_answered(const Message& reply) {
    const auto id = integer_of(reply.id).value_or(0);
    if (id == stray_error_id && reply.error) {
        return take_first([](const Request& request) {
            return request.purpose == Purpose::handshake || request.purpose == Purpose::share;
        });
    }
    if (id == 0 && (reply.error || reply.result.is_bool())) {
        return take_first([](const Request& request) { return request.purpose != Purpose::poll; });
    }
    return take_first([id](const Request& request) { return request.id == id; });
}

std::optional<Request> RequestTable::take_oldest() {
    return take_first([](const Request&) { return true; });
}

std::size_t RequestTable::count(Purpose purpose) const {
    return static_cast<std::size_t>(std::ranges::count(requests_, purpose, &Request::purpose));
}

std::optional<Request> RequestTable::take_first(const std::function<bool(const Request&)>& wanted) {
    const auto found = std::ranges::find_if(requests_, wanted);
    if (found == requests_.end()) {
        return std::nullopt;
    }
    auto request = std::move(*found);
    requests_.erase(found);
    return request;
}

}  // namespace adit::pools
