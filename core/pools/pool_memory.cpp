#include "pools/pool_memory.hpp"

#include "algorithms/algorithm.hpp"
#include "algorithms/keccak.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "pools/dialects/message.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include <fstream>
#include <random>
#include <utility>

namespace adit::pools {
namespace {

namespace fs = std::filesystem;
namespace json = boost::json;

constexpr int version = 1;
constexpr std::size_t max_file_bytes = 1024;
constexpr std::array optional_methods{OptionalMethod::hashrate, OptionalMethod::extranonce_subscription};

std::string_view name_of(OptionalMethod method) {
    return method == OptionalMethod::hashrate ? "hashrate reports" : "extranonce subscription";
}

/// The login is no part of the name, since it does not change how the pool speaks.
std::string file_name(const PoolUrl& url, algorithms::Algorithm algorithm) {
    const auto pool = display_name(url) + " " + std::string{algorithm.name()};
    return to_hex(algorithms::keccak256(bytes_of(pool))).substr(0, 32) + ".json";
}

json::value read_json(const fs::path& path) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) {
        return {};
    }
    std::ifstream file{path, std::ios::binary};
    std::string text(max_file_bytes, '\0');
    text.resize(static_cast<std::size_t>(file.read(text.data(), std::ssize(text)).gcount()));
    boost::system::error_code damaged;
    return json::parse(text, damaged);
}

PoolMemory read_memory(const json::value& root, const std::vector<DialectKind>& dialects) {
    PoolMemory memory;
    const auto* refused = member(root, "refused").if_array();
    if (member(root, "version") != version || refused == nullptr) {
        return memory;
    }
    const auto is_refused = [refused](std::string_view name) {
        return std::ranges::find(*refused, name, text_of) != refused->end();
    };
    for (const auto dialect : dialects) {
        if (text_of(member(root, "dialect")) == pools::name_of(dialect)) {
            memory.dialects.working = dialect;
        } else if (is_refused(pools::name_of(dialect))) {
            memory.dialects.refused.insert(dialect);
        }
    }
    for (const auto method : optional_methods) {
        if (is_refused(name_of(method))) {
            memory.refused_methods.insert(method);
        }
    }
    return memory;
}

json::object to_json(const PoolMemory& memory) {
    json::array refused;
    for (const auto dialect : memory.dialects.refused) {
        refused.emplace_back(pools::name_of(dialect));
    }
    for (const auto method : memory.refused_methods) {
        refused.emplace_back(name_of(method));
    }
    const auto& working = memory.dialects.working;
    return {{"version", version}, {"dialect", working ? pools::name_of(*working) : ""}, {"refused", refused}};
}

}  // namespace

PoolMemoryFile::PoolMemoryFile(const fs::path& folder, const PoolUrl& url, algorithms::Algorithm algorithm)
    : path_{folder.empty() ? folder : folder / file_name(url, algorithm)},
      memory_{read_memory(read_json(path_), dialects_of(url.protocol, algorithm))} {}

void PoolMemoryFile::save(const PoolMemory& memory) {
    if (std::exchange(memory_, memory) == memory || path_.empty()) {
        return;
    }
    // Another miner may share the folder, so the file is replaced in one step.
    const auto partial = path_.parent_path() / ("partial-" + short_hex(std::random_device{}()));
    std::error_code ignored;
    fs::create_directories(path_.parent_path(), ignored);
    std::ofstream file{partial};
    file << json::serialize(to_json(memory)) << '\n';
    file.close();
    if (file) {
        fs::rename(partial, path_, ignored);
    }
    fs::remove(partial, ignored);
}

}  // namespace adit::pools
