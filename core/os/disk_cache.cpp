// A file holds the whole key, the content, and a checksum of the content. Its name is a digest of the key.
#include "os/disk_cache.hpp"

#include "base/hash.hpp"
#include "base/random.hpp"
#include "os/system_files.hpp"

#include <fstream>
#include <map>
#include <thread>

namespace adit::os {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t digest_bytes = 16;

/// It guards against damage, not against forgery. Another standard library's digest only causes a miss.
std::string digest(std::string_view bytes) {
    return nonce_to_hex(std::hash<std::string_view>()(bytes));
}

/// Writes in pieces, so that a slow disk does not hold up a stop.
void write(std::ostream& file, std::string_view bytes, const std::stop_token& stop) {
    constexpr std::size_t piece = 1 << 20;
    for (std::size_t done = 0; done < bytes.size() && !stop.stop_requested(); done += piece) {
        file << bytes.substr(done, piece);
    }
}

void shrink_to(const fs::path& folder, std::uint64_t bytes) {
    // Another process may remove or rename a file at any moment, which is no reason to give up.
    std::error_code gone;
    std::multimap<fs::file_time_type, fs::directory_entry, std::greater<>> newest_first;
    for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
        newest_first.emplace(file.last_write_time(gone), file);
    }
    std::uint64_t kept = 0;
    for (const auto& [time, file] : newest_first) {
        const std::uint64_t size = file.file_size(gone);
        kept += gone ? 0 : size;
        if (kept > bytes && !gone) {
            fs::remove(file, gone);
        }
    }
}

/// Holds a file's lock, unless the file cannot be made or its holder seems to hang. The system takes the lock
/// from a process that dies.
class FileLock {
public:
    explicit FileLock(const fs::path& path) : path_(path), lock_(wait_for_lock(path)) {}
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;

    // The file of a holder that hangs goes too, so that nobody else waits for it.
    ~FileLock() {
        std::error_code ignored;
        fs::remove(path_, ignored);
    }

private:
    static std::optional<Descriptor> wait_for_lock(const fs::path& path) {
        using namespace std::chrono_literals;
        const auto give_up = std::chrono::steady_clock::now() + 30s;
        try {
            for (; std::chrono::steady_clock::now() < give_up; std::this_thread::sleep_for(20ms)) {
                if (auto lock = try_lock(path)) {
                    return lock;
                }
            }
        } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the lock only saves work
        }
        return std::nullopt;
    }

    fs::path path_;
    std::optional<Descriptor> lock_;
};

}  // namespace

std::optional<std::string> DiskCache::load(std::string_view key) const {
    std::error_code failure;
    const std::uint64_t size = fs::file_size(path_of(key), failure);
    if (failure || size < key.size() + digest_bytes || size > max_bytes_) {
        return std::nullopt;
    }
    std::string content(size - key.size() - digest_bytes, '\0');
    return load_into(key, content) == Lookup::found ? std::optional(std::move(content)) : std::nullopt;
}

DiskCache::Lookup DiskCache::load_into(std::string_view key, std::span<char> content) const {
    const fs::path path = path_of(key);
    std::error_code ignored;
    if (max_bytes_ == 0 || !fs::is_regular_file(path, ignored)) {
        return Lookup::absent;
    }
    std::string stored_key(key.size(), '\0');
    std::string checksum(digest_bytes, '\0');
    std::ifstream file(path, std::ios::binary);
    for (const std::span<char> part : {std::span(stored_key), content, std::span(checksum)}) {
        file.read(part.data(), std::ssize(part));
    }
    if (!file || stored_key != key || checksum != digest({content.data(), content.size()})) {
        return Lookup::damaged;
    }
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
    return Lookup::found;
}

std::string DiskCache::store(std::string_view key, std::string_view content,
                             const std::stop_token& stop) const {
    const std::uint64_t bytes = key.size() + content.size() + digest_bytes;
    if (bytes > max_bytes_) {
        return {};
    }
    const fs::path partial = folder_ / ("partial-" + nonce_to_hex(random_seed()));
    std::error_code failure;
    try {
        fs::create_directories(folder_);
        shrink_to(folder_, max_bytes_ - bytes);
        std::ofstream file(partial, std::ios::binary);
        write(file << key, content, stop);
        file << digest(content);
        file.close();
        if (!file) {
            failure = {errno, std::generic_category()};
        } else if (!stop.stop_requested()) {
            fs::rename(partial, path_of(key));
        }
    } catch (const fs::filesystem_error& cause) {
        failure = cause.code();
    }
    std::error_code ignored;
    fs::remove(partial, ignored);
    return failure ? failure.message() : "";
}

std::string DiskCache::load_or_make(std::string_view key, const std::function<std::string()>& make) const {
    std::optional<FileLock> lock;
    std::optional<std::string> content = load(key);
    if (std::error_code ignored; !content && max_bytes_ > 0) {
        fs::create_directories(folder_, ignored);
        lock.emplace(path_of(key) += ".lock");
        content = load(key);
    }
    if (!content) {
        content = make();
        if (!content->empty()) {
            store(key, *content);
        }
    }
    return *content;
}

void DiskCache::erase(std::string_view key) const {
    if (std::error_code ignored; max_bytes_ > 0) {
        fs::remove(path_of(key), ignored);
    }
}

fs::path DiskCache::path_of(std::string_view key) const {
    return folder_ / digest(key);
}

}  // namespace adit::os
