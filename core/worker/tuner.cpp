#include "worker/tuner.hpp"

#include <cmath>
#include <fstream>
#include <numeric>

namespace adit::worker {
namespace {

using namespace std::chrono_literals;

// For clocks and batch sizes to settle.
constexpr auto warm_up = 500ms;
constexpr std::uint32_t least_trial_batches = 8;

}  // namespace

void Tuner::use(Dataset* dataset) {
    interrupt();
    dataset_ =
        dataset != nullptr && dataset->has_passed_whole() && device_.has_variants() ? dataset : nullptr;
    if (dataset_ == nullptr) {
        return;
    }
    variants_ = device_.variants(dataset_->handle());
    std::string key = device_.identity() + '\n' + dataset_->algorithm() + '\n' + variants_.conditions;
    for (const std::string& name : variants_.names) {
        key += '\n' + name;
    }
    if (std::exchange(key_, key) != key) {
        begin();
    }
    device_.choose_variant(dataset_->handle(), contest_->variant());
    announce();
}

void Tuner::withdraw() const {
    if (contest_ && !contest_->is_over()) {
        std::error_code ignored;
        std::filesystem::remove(file_, ignored);
    }
}

void Tuner::begin() {
    withdraw();
    const std::filesystem::path& cache = device_.cache_folder();
    file_ = cache.empty() ? cache : cache / "tuning" / std::to_string(std::hash<std::string>()(key_));
    std::string remembered;
    std::getline(std::ifstream(file_), remembered);

    const auto& names = variants_.names;
    const auto known = static_cast<std::uint32_t>(std::ranges::find(names, remembered) - names.begin());
    std::vector<std::uint32_t> candidates(known < names.size() ? 1 : names.size());
    std::iota(candidates.begin(), candidates.end(), known < names.size() ? known : 0);

    // If a variant takes the worker down, the next worker finds this and mines with the first.
    remember(0);
    contest_.emplace(those_that_verify(candidates));
    warm_at_.reset();
    if (contest_->is_over()) {
        remember(contest_->variant());
    }
}

// The first variant has given the known answers, and each other is held against it over many more nonces.
std::vector<std::uint32_t> Tuner::those_that_verify(const std::vector<std::uint32_t>& candidates) {
    if (candidates.back() == 0) {
        return candidates;
    }
    const auto sample = [&](std::uint32_t variant) {
        device_.choose_variant(dataset_->handle(), variant);
        return dataset_->sample();
    };
    const Findings expected = sample(0);
    std::vector<std::uint32_t> passed;
    for (const std::uint32_t variant : candidates) {
        if (variant == 0 || sample(variant) == expected) {
            passed.push_back(variant);
        } else {
            channel_.send(Log{ADIT_LOG_WARNING,
                              "it does without " + variants_.names[variant] + ", which gives wrong results"});
        }
    }
    return passed.empty() ? std::vector<std::uint32_t>{0} : passed;
}

void Tuner::observe(std::uint64_t hashes) {
    if (dataset_ == nullptr || contest_->is_over()) {
        return;
    }
    const auto now = Clock::now();
    warm_at_ = warm_at_.value_or(now + warm_up);
    // The batches that were queued already are not this variant's.
    const std::uint32_t queued = device_.limits().queue_depth;
    if (now < *warm_at_ || ++trial_.batches <= queued) {
        trial_.began = now;
        trial_.hashes_before = hashes;
        return;
    }
    const std::chrono::duration<double> length = now - trial_.began;
    if (length < contest_->trial_length() || trial_.batches < queued + least_trial_batches) {
        return;
    }
    const double hashrate = static_cast<double>(hashes - trial_.hashes_before) / length.count();
    const double watts = device_.has_sensors() ? device_.read_sensors().sensors.power_watts : NAN;
    channel_.send(Log{ADIT_LOG_DEBUG, variants_.names[contest_->variant()] + ": " +
                                          std::to_string(std::llround(hashrate)) + " H/s, " +
                                          std::to_string(watts) + " W"});
    contest_->record(hashrate, watts);
    device_.choose_variant(dataset_->handle(), contest_->variant());
    trial_ = {};
    if (contest_->is_over()) {
        remember(contest_->variant());
        channel_.send(Log{ADIT_LOG_INFO, "tuned: " + variants_.names[contest_->variant()]});
        announce();
    }
}

// A file that is lost or torn names no variant, and costs only another contest.
void Tuner::remember(std::uint32_t variant) const {
    std::error_code ignored;
    std::filesystem::create_directories(file_.parent_path(), ignored);
    std::ofstream(file_) << variants_.names[variant] << '\n';
}

void Tuner::announce() const {
    channel_.send(Tuning{contest_->is_over() ? variants_.names[contest_->variant()] : ""});
}

}  // namespace adit::worker
