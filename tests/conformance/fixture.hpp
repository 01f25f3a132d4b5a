// Gives each test the first device of one plugin, through the C ABI alone.
//
// ADIT_TEST_PLUGIN_DIR  the folder of plugins, in place of the build's
// ADIT_TEST_OPTIONS     device options, as KEY=VALUE,KEY=VALUE
#pragma once

#include "conformance/reference.hpp"

#include <adit/plugin.h>
#include <gtest/gtest.h>

#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

namespace adit::conformance {

using Options = std::map<std::string, std::string>;

inline constexpr std::uint64_t every_hash = UINT64_MAX;

/// Is asked on each progress call whether the build may go on.
using BuildRule = std::function<bool(std::uint64_t done, std::uint64_t total)>;

/// prepare(), or another call of its kind.
using Prepare = decltype(adit_plugin::prepare);

/// A call of prepare(), and the dataset that it gave, if any.
class Dataset {
public:
    Dataset(const adit_plugin& plugin, adit_device* device, const Shape& shape, BuildRule rule,
            Prepare prepare);
    ~Dataset();

    /// Waits for the build to end. False if it was refused first.
    bool wait_until_built();
    bool is_built();

    const Reference reference;
    adit_dataset* handle = nullptr;
    adit_status status = ADIT_OK;
    adit_message message{};

private:
    static std::int32_t on_progress(void* context, std::uint64_t done, std::uint64_t total);

    const adit_plugin& plugin_;
    adit_device* device_;
    BuildRule rule_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::uint64_t done_ = 0;
    bool built_ = false;
    bool refused_ = false;
};

struct Outcome {
    adit_status status = ADIT_OK;
    std::uint32_t hashes = 0;
    std::uint32_t overflow = 0;
    Hits hits;
};

/// Its header is made from its other fields, so that no two batches of a test share one by accident.
adit_batch batch_of(const Dataset& dataset, std::uint64_t first_nonce, std::uint32_t count,
                    std::uint64_t boundary = every_hash);

/// Checks that each hit lies in the batch, and is what the reference gives.
void expect_true_hits(const Dataset& dataset, const adit_batch& batch, const Hits& hits);

/// Checks that the batch ended with all of its hits and no others.
void expect_complete(const Dataset& dataset, const adit_batch& batch, const Outcome& outcome);

/// Checks a cancelled batch in which every hash is a hit.
void expect_cut_short(const Dataset& dataset, const adit_batch& batch, const Outcome& outcome);

/// The parameter is the file name of a plugin. A helper throws if a call that it needs fails.
class PluginTest : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override;
    void TearDown() override;

    /// Closes the device and opens it with these options as well as those of ADIT_TEST_OPTIONS.
    adit_status reopen(Options options = {});
    bool implements(pow::Algorithm algorithm) const;
    const adit_option_info* find_option(std::string_view name) const;

    /// Returns when prepare() does, whatever its status.
    std::unique_ptr<Dataset> prepare(const Shape& shape, BuildRule rule = {});
    /// Returns when the dataset is whole.
    std::unique_ptr<Dataset> build(const Shape& shape = {});
    /// On a CPU device, refuses a build once its pace shows that it would take longer than this.
    BuildRule within(std::chrono::seconds budget) const;

    std::vector<pow::Hash512> read_items(const Dataset& dataset, std::uint32_t first, std::uint32_t count);
    void submit(const adit_batch& batch);
    Outcome collect();
    Outcome search(const adit_batch& batch);

    /// A batch that takes far longer than a test waits, and whose every hash is a hit that can be counted.
    adit_batch endless_batch(const Dataset& dataset, std::uint64_t generation) const;

    void expect_items(const Dataset& dataset, std::uint32_t first, std::uint32_t count);
    void expect_search(const Dataset& dataset, const adit_batch& batch);
    /// Builds a small dataset, and checks all of its items and a search.
    void expect_device_works(const Shape& shape = {});

    const adit_plugin* plugin = nullptr;
    adit_device_info info{};
    adit_device* device = nullptr;
    adit_device_limits limits{};
    adit_message message{};
};

const adit_host& host();
std::vector<std::string> plugin_files();
std::string plugin_name(const testing::TestParamInfo<std::string>& file);

}  // namespace adit::conformance

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are class names.
/// Declares a suite whose tests run on every plugin, named as in Suite.Test/cuda.
#define ADIT_CONFORMANCE_SUITE(Suite, Base) \
    class Suite : public Base {};           \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(plugin_files()), plugin_name)
// NOLINTEND(bugprone-macro-parentheses)
