#include "supervisor/light_cache_folder.hpp"

#include "console/log.hpp"
#include "farm/random.hpp"
#include "pow/hex.hpp"
#include "supervisor/folders.hpp"

#include <openssl/evp.h>

#include <fstream>
#include <map>

namespace adit::supervisor {
namespace {

namespace fs = std::filesystem;

// A file is the cache and then the SHA-256 of the file's name and the cache. The name holds the format's
// version.
std::string file_name(const pow::Hash256& seed, std::size_t bytes) {
    return fmt::format("v1-{}-{}", bytes, pow::to_hex(seed));
}

pow::Hash256 checksum(const std::string& name, std::span<const std::uint8_t> cache) {
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> sha(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    pow::Hash256 sum{};
    if (EVP_DigestInit(sha.get(), EVP_sha256()) != 1 ||
        EVP_DigestUpdate(sha.get(), name.data(), name.size()) != 1 ||
        EVP_DigestUpdate(sha.get(), cache.data(), cache.size()) != 1 ||
        EVP_DigestFinal(sha.get(), sum.data(), nullptr) != 1) {
        throw std::runtime_error("OpenSSL has no SHA-256");
    }
    return sum;
}

bool read(std::istream& file, std::span<std::uint8_t> bytes) {
    return file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)).good();
}

void write(std::ostream& file, std::span<const std::uint8_t> bytes, const std::stop_token& stop) {
    // In pieces, so that a slow disk does not hold up a stop.
    while (!bytes.empty() && !stop.stop_requested()) {
        const auto piece = bytes.first(std::min<std::size_t>(bytes.size(), 1 << 20));
        file.write(reinterpret_cast<const char*>(piece.data()), std::ssize(piece));
        bytes = bytes.subspan(piece.size());
    }
}

void shrink_to(const fs::path& folder, std::uint64_t bytes) {
    std::multimap<fs::file_time_type, fs::directory_entry, std::greater<>> newest_first;
    for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
        if (file.is_regular_file()) {
            newest_first.emplace(file.last_write_time(), file);
        }
    }
    std::uint64_t kept = 0;
    for (const auto& [time, file] : newest_first) {
        kept += file.file_size();
        if (kept > bytes) {
            fs::remove(file);
        }
    }
}

}  // namespace

bool LightCacheFolder::load(const pow::Hash256& seed, std::span<std::uint8_t> cache) const {
    const std::string name = file_name(seed, cache.size());
    std::error_code ignored;
    if (max_bytes == 0 || !fs::is_regular_file(path / name, ignored)) {
        return false;
    }
    std::ifstream file(path / name, std::ios::binary);
    pow::Hash256 sum{};
    if (!read(file, cache) || !read(file, sum) || sum != checksum(name, cache)) {
        console::warning("{} is damaged, so that light cache is built again", (path / name).string());
        return false;
    }
    fs::last_write_time(path / name, fs::file_time_type::clock::now(), ignored);
    return true;
}

void LightCacheFolder::store(const pow::Hash256& seed, std::span<const std::uint8_t> cache,
                             const std::stop_token& stop) const {
    const std::uint64_t bytes = cache.size() + sizeof(pow::Hash256);
    if (bytes > max_bytes) {
        return;
    }
    const std::string name = file_name(seed, cache.size());
    const fs::path partial = path / fmt::format("partial-{:x}", farm::random_seed());
    try {
        fs::create_directories(path);
        shrink_to(path, max_bytes - bytes);
        std::ofstream file(partial, std::ios::binary);
        write(file, cache, stop);
        write(file, checksum(name, cache), stop);
        file.close();
        if (!file) {
            throw std::system_error(errno, std::generic_category());
        }
        if (!stop.stop_requested()) {
            fs::rename(partial, path / name);
        }
    } catch (const std::system_error& failure) {
        console::info("the light cache is not kept in {}: {}", path.string(), failure.code().message());
    }
    std::error_code ignored;
    fs::remove(partial, ignored);
}

LightCacheFolder user_light_caches(std::uint64_t max_bytes) {
    const fs::path folder = cache_folder();
    return {folder / "light", folder.empty() ? 0 : max_bytes};
}

}  // namespace adit::supervisor
