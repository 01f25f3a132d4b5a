#include "conformance/fixture.hpp"

#include "pow/hex.hpp"
#include "pow/keccak.hpp"
#include "pow/target.hpp"
#include "worker/plugin_library.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <sstream>

namespace adit::conformance {
namespace {

namespace fs = std::filesystem;

fs::path program_folder() {
    return fs::read_symlink("/proc/self/exe").parent_path();
}

fs::path plugin_folder() {
    const char* const chosen = std::getenv("ADIT_TEST_PLUGIN_DIR");
    return chosen != nullptr ? fs::absolute(chosen) : program_folder() / "../.." / ADIT_PLUGIN_SUBDIR;
}

Options options_from_environment() {
    const char* const list = std::getenv("ADIT_TEST_OPTIONS");
    std::istringstream stream(list == nullptr ? "" : list);
    Options options;
    for (std::string key; std::getline(stream, key, '=');) {
        std::getline(stream, options[key], ',');
    }
    return options;
}

void require_ok(const char* call, adit_status status, const adit_message& message) {
    if (status != ADIT_OK) {
        throw std::runtime_error(std::string(call) + " gave status " + std::to_string(status) + ": " +
                                 message.text);
    }
}

}  // namespace

const adit_host& host() {
    static const std::string cache_folder = program_folder() / "plugin-cache";
    static const adit_host services{.struct_size = sizeof(adit_host),
                                    .log =
                                        [](void*, std::int32_t level, const char* text) {
                                            if (level >= ADIT_LOG_WARNING) {
                                                std::cerr << "plugin: " << text << '\n';
                                            }
                                        },
                                    .cache_folder = cache_folder.c_str()};
    return services;
}

std::vector<std::string> plugin_files() {
    std::vector<std::string> files;
    std::error_code no_folder;  // GoogleTest itself fails a suite that has no parameter.
    for (const fs::directory_entry& entry : fs::directory_iterator(plugin_folder(), no_folder)) {
        if (entry.path().extension() == ".so") {
            files.push_back(entry.path().filename());
        }
    }
    std::ranges::sort(files);
    return files;
}

std::string plugin_name(const testing::TestParamInfo<std::string>& file) {
    constexpr std::string_view prefix = "adit-";
    std::string name = fs::path(file.param).stem();
    name.erase(0, name.starts_with(prefix) ? prefix.size() : 0);
    std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    return name;
}

Dataset::Dataset(const adit_plugin& plugin, adit_device* device, const Shape& shape, BuildRule rule,
                 Prepare prepare)
    : reference(shape), plugin_(plugin), device_(device), rule_(std::move(rule)) {
    adit_dataset_spec spec = reference.spec();
    spec.progress = on_progress;
    spec.progress_context = this;
    status = prepare(device, &spec, &handle, &message);
}

Dataset::~Dataset() {
    if (status == ADIT_OK) {
        plugin_.release(device_, handle);
    }
}

bool Dataset::wait_until_built() {
    if (status == ADIT_CANCELLED) {
        return false;
    }
    require_ok("prepare", status, message);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return built_ || refused_; });
    return built_;
}

bool Dataset::is_built() {
    const std::scoped_lock lock(mutex_);
    return built_;
}

std::int32_t Dataset::on_progress(void* context, std::uint64_t done, std::uint64_t total) {
    Dataset& self = *static_cast<Dataset*>(context);
    const std::scoped_lock lock(self.mutex_);
    EXPECT_LE(done, total);
    EXPECT_GE(done, self.done_) << "progress went back";
    EXPECT_FALSE(self.refused_ && done < total) << "the build went on after it was refused";
    self.done_ = done;
    self.built_ = done == total;
    self.refused_ = self.refused_ || (self.rule_ && !self.rule_(done, total));
    self.changed_.notify_all();
    return self.refused_ ? 0 : 1;
}

adit_batch batch_of(const Dataset& dataset, std::uint64_t first_nonce, std::uint32_t count,
                    std::uint64_t boundary) {
    adit_batch batch{.struct_size = sizeof(adit_batch),
                     .count = count,
                     .first_nonce = first_nonce,
                     .boundary = boundary,
                     .dataset = dataset.handle};
    const std::array<std::uint64_t, 4> fields{first_nonce, count, boundary, dataset.reference.item_count()};
    std::ranges::copy(pow::keccak256(std::bit_cast<pow::Hash256>(fields)), batch.header);
    return batch;
}

void expect_true_hits(const Dataset& dataset, const adit_batch& batch, const Hits& hits) {
    for (const auto& [nonce, mix_hash] : hits) {
        const pow::HashResult expected = dataset.reference.hash(batch, nonce);
        ASSERT_LT(nonce - batch.first_nonce, batch.count) << "nonce " << nonce;
        ASSERT_EQ(mix_hash, pow::to_hex(expected.mix_hash)) << "nonce " << nonce;
        ASSERT_LE(pow::boundary_of(expected.final_hash), batch.boundary) << "nonce " << nonce;
    }
}

void expect_complete(const Dataset& dataset, const adit_batch& batch, const Outcome& outcome) {
    SCOPED_TRACE(testing::Message() << batch.count << " nonces from " << batch.first_nonce << " over "
                                    << dataset.reference.item_count() << " items");
    EXPECT_EQ(outcome.status, ADIT_OK);
    EXPECT_EQ(outcome.hashes, batch.count);
    EXPECT_EQ(outcome.overflow, 0U);
    EXPECT_EQ(outcome.hits, dataset.reference.hits(batch));
}

void expect_cut_short(const Dataset& dataset, const adit_batch& batch, const Outcome& outcome) {
    EXPECT_EQ(outcome.status, ADIT_CANCELLED);
    EXPECT_LT(outcome.hashes, batch.count);
    EXPECT_EQ(outcome.hits.size() + outcome.overflow, outcome.hashes);
    expect_true_hits(dataset, batch, outcome.hits);
}

void PluginTest::SetUp() {
    plugin = &worker::load_plugin(plugin_folder() / GetParam());
    for (const auto& [name, value] : options_from_environment()) {
        if (find_option(name) == nullptr) {
            GTEST_SKIP() << "the plugin has no option " << name;
        }
    }

    std::vector<adit_device_info> devices;
    const auto keep = [](void* list, const adit_device_info* found) {
        static_cast<std::vector<adit_device_info>*>(list)->push_back(*found);
    };
    const adit_status status = plugin->enumerate(&host(), keep, &devices, &message);
    if (status == ADIT_UNSUPPORTED) {
        GTEST_SKIP() << message.text;
    }
    require_ok("enumerate", status, message);
    const auto usable = std::ranges::find(devices, '\0', [](const auto& found) { return found.problem[0]; });
    if (usable == devices.end()) {
        GTEST_SKIP() << (devices.empty() ? "the plugin sees no device" : devices.front().problem);
    }
    info = *usable;
    require_ok("open", reopen(), message);
}

void PluginTest::TearDown() {
    if (device != nullptr) {
        plugin->close(std::exchange(device, nullptr));
    }
}

adit_status PluginTest::reopen(Options options) {
    TearDown();
    options.merge(options_from_environment());
    std::vector<adit_option> list;
    list.reserve(options.size());
    for (const auto& [name, value] : options) {
        list.push_back({name.c_str(), value.c_str()});
    }
    limits = {.struct_size = sizeof limits};
    adit_device* opened = nullptr;
    const adit_status status =
        plugin->open(&host(), info.id, list.data(), list.size(), &opened, &limits, &message);
    device = status == ADIT_OK ? opened : nullptr;
    return status;
}

bool PluginTest::implements(pow::Algorithm algorithm) const {
    const char* const* name = plugin->algorithms;
    while (*name != nullptr && *name != pow::hash_function_of(algorithm)) {
        ++name;
    }
    return *name != nullptr;
}

const adit_option_info* PluginTest::find_option(std::string_view name) const {
    const adit_option_info* const* option = plugin->options;
    while (*option != nullptr && (*option)->name != name) {
        ++option;
    }
    return *option;
}

std::unique_ptr<Dataset> PluginTest::prepare(const Shape& shape, BuildRule rule) {
    return std::make_unique<Dataset>(*plugin, device, shape, std::move(rule), plugin->prepare);
}

std::unique_ptr<Dataset> PluginTest::build(const Shape& shape) {
    auto dataset = prepare(shape);
    require_ok("prepare", dataset->status, dataset->message);
    dataset->wait_until_built();
    return dataset;
}

BuildRule PluginTest::within(std::chrono::seconds budget) const {
    if (info.kind != ADIT_DEVICE_CPU) {
        return {};
    }
    using Clock = std::chrono::steady_clock;
    return [budget, start = std::optional<Clock::time_point>()](std::uint64_t done,
                                                                std::uint64_t total) mutable {
        start = start.value_or(Clock::now());
        const std::chrono::duration<double> spent = Clock::now() - *start;
        const double share_done = static_cast<double>(done) / static_cast<double>(total);
        return done == total || spent < budget / 10.0 || spent < budget * share_done;
    };
}

std::vector<pow::Hash512> PluginTest::read_items(const Dataset& dataset, std::uint32_t first,
                                                 std::uint32_t count) {
    std::vector<pow::Hash512> items(count);
    require_ok("read_items",
               plugin->read_items(device, dataset.handle, first, count, items.front().data(), &message),
               message);
    return items;
}

void PluginTest::submit(const adit_batch& batch) {
    require_ok("submit", plugin->submit(device, &batch, &message), message);
}

Outcome PluginTest::collect() {
    adit_batch_result result{.struct_size = sizeof result};
    const adit_status status = plugin->collect(device, &result, &message);
    if (status != ADIT_CANCELLED) {
        require_ok("collect", status, message);
    }
    Outcome outcome{status, result.hashes, result.overflow};
    for (const adit_hit& hit :
         std::span(result.hits, std::min<std::size_t>(result.hit_count, ADIT_MAX_HITS))) {
        outcome.hits[hit.nonce] = pow::to_hex(hit.mix_hash);
    }
    EXPECT_EQ(outcome.hits.size(), result.hit_count) << "hits are repeated, or more than fit";
    return outcome;
}

Outcome PluginTest::search(const adit_batch& batch) {
    submit(batch);
    return collect();
}

adit_batch PluginTest::endless_batch(const Dataset& dataset, std::uint64_t generation) const {
    adit_batch batch =
        batch_of(dataset, generation << 32, info.kind == ADIT_DEVICE_CPU ? 1U << 27 : 1U << 31);
    batch.generation = generation;
    return batch;
}

void PluginTest::expect_items(const Dataset& dataset, std::uint32_t first, std::uint32_t count) {
    const std::vector<pow::Hash512> items = read_items(dataset, first, count);
    for (std::uint32_t offset = 0; offset < count; ++offset) {
        ASSERT_EQ(items[offset], dataset.reference.item(first + offset))
            << "item " << first + offset << " of " << dataset.reference.item_count();
    }
}

void PluginTest::expect_search(const Dataset& dataset, const adit_batch& batch) {
    expect_complete(dataset, batch, search(batch));
}

void PluginTest::expect_device_works(const Shape& shape) {
    const auto dataset = build(shape);
    expect_items(*dataset, 0, dataset->reference.item_count());
    expect_search(*dataset, batch_of(*dataset, 1000, 150));
}

}  // namespace adit::conformance
