#include "common/program_cache.hpp"

#include <fstream>
#include <random>

// A file is the whole key, the binary, and a checksum of the binary, since drivers may crash on a damaged
// one.

namespace adit::gpu {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t most_file_bytes = 256 << 20;
constexpr std::size_t digest_digits = 20;

std::string digest(std::string_view bytes) {
    const std::string digits = std::to_string(std::hash<std::string_view>()(bytes));
    return std::string(digest_digits - digits.size(), '0') + digits;
}

std::string field(std::string_view text) {
    return std::to_string(text.size()) + ':' + std::string(text);
}

}  // namespace

// The name leaves out the driver and the source, so that an upgrade replaces an entry instead of adding one.
CachedProgram::CachedProgram(const adit_host& host, const ProgramKey& key)
    : key_(field(key.device) + field(key.options)) {
    if (host.cache_folder != nullptr && *host.cache_folder != '\0') {
        path_ = fs::path(host.cache_folder) / "programs" / digest(key_);
    }
    key_ += field(key.driver) + field(key.source);
}

std::optional<std::string> CachedProgram::load() const {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path_, error);
    if (error || size <= key_.size() + digest_digits || size > most_file_bytes) {
        return std::nullopt;
    }
    std::string content(size, '\0');
    std::ifstream(path_, std::ios::binary).read(content.data(), static_cast<std::streamsize>(size));
    std::string binary = content.substr(key_.size(), size - key_.size() - digest_digits);
    if (!content.starts_with(key_) || !content.ends_with(digest(binary))) {
        return std::nullopt;
    }
    return binary;
}

void CachedProgram::store(std::string_view binary) const {
    if (path_.empty()) {
        return;
    }
    std::error_code ignored;
    fs::create_directories(path_.parent_path(), ignored);
    const fs::path draft = path_.string() + '.' + std::to_string(std::random_device()());
    std::ofstream file(draft, std::ios::binary);
    file << key_ << binary << digest(binary);
    file.close();
    if (file) {
        fs::rename(draft, path_, ignored);
    }
    fs::remove(draft, ignored);
}

}  // namespace adit::gpu
