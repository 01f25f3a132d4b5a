// The datasets that cases ask a plugin to build, and the reference that its results are compared with.
#pragma once

#include "algorithms/epoch.hpp"
#include "algorithms/hash_function.hpp"

#include <adit/plugin.h>

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace adit::check {

class Dataset;

/// Mix hashes in hex, by nonce.
using Hits = std::map<std::uint64_t, std::string>;

/// Describes a dataset. The defaults give one that is small enough to check in full.
struct Shape {
    std::uint32_t light_cache_items = 61;
    std::uint32_t pages = 257;
    std::uint32_t parents = 16;
    Hash256 seed{};
    /// If this is null, the device takes the first function of the table that its plugin claims.
    const algorithms::HashFunction* function = nullptr;
    /// These two are for a function without a light cache. If no elements are given, the pages decide.
    std::uint32_t elements = 0;
    std::uint32_t height = 0;
    const Dataset* donor = nullptr;
};

Shape shape_of(const algorithms::Epoch& epoch, const algorithms::HashFunction* function = nullptr);

/// Computes the right items and hashes of a dataset, with the code that verifies shares.
class Reference {
public:
    /// The shape must name its function.
    explicit Reference(const Shape& shape);

    /// Returns the dataset's spec, without a progress callback.
    adit_dataset_spec spec() const;
    std::uint32_t item_count() const { return 2 * shape_.pages; }
    Hash512 item(std::uint32_t index) const { return shape_.function->item(light(), index); }
    const algorithms::HashFunction& function() const { return *shape_.function; }
    algorithms::HashResult hash(const adit_batch& batch, std::uint64_t nonce) const;
    algorithms::TracedHash trace(const adit_batch& batch, std::uint64_t nonce) const;
    Hits hits(const adit_batch& batch) const;
    algorithms::Reads reads(const adit_batch& batch, std::uint64_t nonce) const;

private:
    struct alignas(ADIT_ITEM_BYTES) AlignedItem {
        Hash512 bytes;
    };

    algorithms::LightDataset light() const;

    Shape shape_;
    std::string algorithm_;
    std::vector<AlignedItem> light_cache_;
    /// Holds all of a small dataset, which makes its hashes cheap. Of a large one it holds only the table.
    std::vector<Hash512> items_;
};

/// Decides, on each call of progress(), whether the build may go on.
using BuildRule = std::function<bool(std::uint64_t done, std::uint64_t total)>;

/// One call of prepare(): what was asked for, what the plugin answered, and how its build is going.
class Dataset {
public:
    Dataset(const Shape& shape, BuildRule rule)
        : reference(shape),
          donor_(shape.donor != nullptr ? shape.donor->handle : nullptr),
          rule_(std::move(rule)) {}

    /// Returns the spec, with a progress callback that reports to this object.
    adit_dataset_spec spec();
    bool is_built();

    const Reference reference;
    adit_dataset* handle = nullptr;
    adit_status status = ADIT_OK;
    std::string message;
    adit_partial_dataset part{.struct_size = sizeof part};  ///< Only the partial extension fills it.

private:
    friend class Device;

    static std::int32_t on_progress(void* context, std::uint64_t done, std::uint64_t total);

    adit_dataset* donor_;
    BuildRule rule_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::uint64_t done_ = 0;
    bool built_ = false;
    bool refused_ = false;        ///< The rule has told the plugin to give up.
    std::string wrong_progress_;  ///< Says how the calls of progress() broke the ABI, if they did.
};

/// The boundary that makes every hash a hit.
inline constexpr std::uint64_t every_hash = UINT64_MAX;

/// Makes a batch. Its header is a hash of the arguments, so that no two batches of a case share one by
/// accident.
adit_batch batch_of(const Dataset& dataset, std::uint64_t first_nonce, std::uint32_t count,
                    std::uint64_t boundary = every_hash);

}  // namespace adit::check
