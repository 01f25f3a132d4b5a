#include "pools/pool_memory.hpp"

#include <utility>

namespace adit::pools {
namespace {

/// An entry takes 100 to 200 bytes, so this keeps some hundreds of pools.
constexpr std::uint64_t max_cache_bytes = 64 * 1024;

/// A pool that hangs up on a request does so at once.
constexpr std::chrono::seconds longest_reaction{2};

// An entry has one line for each thing that was learnt. Lines that Adit does not know are ignored.
std::string working_line(DialectKind dialect) {
    return "speaks " + std::string{name_of(dialect)} + '\n';
}

std::string refusal_line(DialectKind dialect) {
    return "refuses " + std::string{name_of(dialect)} + '\n';
}

std::string refusal_line(OptionalMethod method) {
    return method == OptionalMethod::hashrate ? "refuses hashrate reports\n"
                                              : "refuses extranonce subscription\n";
}

PoolMemory parse_memory(const std::string& text, const std::vector<DialectKind>& dialects) {
    const auto has = [&text](const std::string& line) { return text.find(line) != std::string::npos; };
    PoolMemory memory;
    for (const auto dialect : dialects) {
        if (has(working_line(dialect))) {
            memory.dialects.working = dialect;
        } else if (has(refusal_line(dialect))) {
            memory.dialects.refused.insert(dialect);
        }
    }
    for (const auto method : {OptionalMethod::hashrate, OptionalMethod::extranonce_subscription}) {
        if (has(refusal_line(method))) {
            memory.refused_methods.insert(method);
        }
    }
    return memory;
}

std::string to_text(const PoolMemory& memory) {
    std::string text = memory.dialects.working ? working_line(*memory.dialects.working) : "";
    for (const auto dialect : memory.dialects.refused) {
        text += refusal_line(dialect);
    }
    for (const auto method : memory.refused_methods) {
        text += refusal_line(method);
    }
    return text;
}

}  // namespace

bool OptionalRequests::allows(OptionalMethod method) const {
    return !refused_.contains(method) && !refused_for_now_.contains(method) && !suspected_.contains(method);
}

void OptionalRequests::record(const OptionalRequest& request, Time now) {
    switch (request.state) {
        using enum OptionalRequest::State;
        case sent:
            unanswered_.try_emplace(request.method, now);
            break;
        case taken:
            unanswered_.erase(request.method);
            break;
        case refused:
            // Reports come every minute, and some pools count errors. A subscription comes once.
            if (request.method == OptionalMethod::hashrate) {
                refused_for_now_.insert(request.method);
            }
            break;
        case unknown_to_pool:
            refused_.insert(request.method);
            break;
    }
}

bool OptionalRequests::suspect_unanswered() {
    for (const auto& [method, time] : unanswered_) {
        suspected_.insert(method);
    }
    return !unanswered_.empty();
}

void OptionalRequests::on_hang_up(Time now) {
    // Once may be chance, since many pools never answer these requests.
    const auto last_time = std::exchange(hung_up_on_, {});
    for (const auto& [method, time] : unanswered_) {
        if (now - time <= longest_reaction) {
            (last_time.contains(method) ? refused_ : hung_up_on_).insert(method);
        }
    }
}

// The login is no part of the key, since it does not change how the pool speaks.
PoolMemoryFile::PoolMemoryFile(const std::filesystem::path& folder, const PoolUrl& url,
                               algorithms::Algorithm algorithm)
    : cache_{folder, "", max_cache_bytes},
      key_{display_name(url) + " " + std::string{algorithm.name()} + '\n'},
      memory_{parse_memory(cache_.load(key_).value_or(""), dialects_of(url.protocol, algorithm))} {}

void PoolMemoryFile::save(const PoolMemory& memory) {
    if (std::exchange(memory_, memory) == memory) {
        return;
    }
    // Storing lists the whole folder, which a slow disk would make the network thread wait for.
    auto write = [cache = cache_, key = key_, text = to_text(memory),
                  earlier = std::move(last_write_)]() mutable {
        if (earlier.valid()) {
            earlier.get();
        }
        cache.store(key, text);
    };
    last_write_ = std::async(std::launch::async | std::launch::deferred, std::move(write));
}

}  // namespace adit::pools
