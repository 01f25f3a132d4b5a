#include "worker/device.hpp"

#include <adit/plugin.hpp>

#include <cmath>
#include <span>

namespace adit::worker {
namespace {

void require(bool holds, const std::string& rule) {
    if (!holds) {
        throw sdk::Error(ADIT_UNSUPPORTED, "the plugin broke a rule of the ABI: " + rule);
    }
}

}  // namespace

Device::Device(const adit_plugin& plugin, const adit_host& host, const Open& request)
    : plugin_(plugin),
      probe_(static_cast<const adit_probe_extension*>(plugin.extension(ADIT_EXTENSION_PROBE))),
      ahead_(static_cast<const adit_ahead_extension*>(plugin.extension(ADIT_EXTENSION_AHEAD))),
      partial_(static_cast<const adit_partial_extension*>(plugin.extension(ADIT_EXTENSION_PARTIAL))),
      sensors_(static_cast<const adit_sensors_extension*>(plugin.extension(ADIT_EXTENSION_SENSORS))),
      variants_(static_cast<const adit_variants_extension*>(plugin.extension(ADIT_EXTENSION_VARIANTS))),
      identity_(std::string(plugin.name) + ' ' + plugin.version + ' ' + request.device_id) {
    std::vector<adit_option> options;
    options.reserve(request.options.size());
    for (const Option& option : request.options) {
        options.push_back({option.name.c_str(), option.value.c_str()});
        identity_ += ' ' + option.name + '=' + option.value;
    }
    call(plugin.open, &host, request.device_id.c_str(), options.data(),
         static_cast<std::uint32_t>(options.size()), &handle_, &limits_);
    require(limits_.queue_depth > 0 && limits_.batch_unit > 0, "queue_depth and batch_unit are at least 1");
}

adit_dataset* Device::build(const adit_dataset_spec& spec, bool ahead) {
    adit_dataset* dataset = nullptr;
    call(ahead ? ahead_->begin : plugin_.prepare, handle_, &spec, &dataset);
    return dataset;
}

adit_dataset* Device::build_part(const adit_dataset_spec& spec, double least_rate,
                                 adit_partial_dataset& part) {
    adit_dataset* dataset = nullptr;
    part = {.struct_size = sizeof part};
    call(partial_->prepare, handle_, &spec, least_rate, &dataset, &part);
    require(part.held_pages > 0 && part.held_pages <= spec.pages,
            "held_pages is from 1 to the dataset's pages");
    require(part.kept_rate >= 0 && part.kept_rate <= 1, "kept_rate is a fraction");
    return dataset;
}

std::uint64_t Device::room() {
    std::uint64_t bytes = 0;
    call(partial_->room, handle_, &bytes);
    return bytes;
}

Readings Device::read_sensors() {
    Readings readings{sdk::no_readings()};
    const std::scoped_lock lock(sensors_mutex_);
    sensors_->read(handle_, &readings.sensors);
    return readings;
}

Variants Device::variants(adit_dataset* dataset) {
    adit_variants listed{.struct_size = sizeof listed};
    variants_->list(handle_, dataset, &listed);
    require(listed.count > 0 && listed.count <= ADIT_MAX_VARIANTS, "it has 1 to ADIT_MAX_VARIANTS variants");
    Variants variants{text_of(listed.conditions)};
    for (const auto& name : std::span(listed.names, listed.count)) {
        // In a Tuning report, an empty name means that the trials have not ended.
        variants.names.push_back(name[0] == '\0' ? "(unnamed)" : text_of(name));
    }
    return variants;
}

Item Device::read_item(adit_dataset* dataset, std::uint32_t index) {
    Item item{};
    call(plugin_.read_items, handle_, dataset, index, 1U, item.data());
    return item;
}

const adit_batch_result& Device::collect(const adit_batch& oldest) {
    result_.struct_size = sizeof result_;
    result_.hashes = result_.hit_count = result_.overflow = result_.hint_count = 0;
    result_.abandoned = result_.wants_short_batches = 0;
    call([&](adit_message* message) {
        const adit_status status = plugin_.collect(handle_, &result_, message);
        return status == ADIT_CANCELLED ? ADIT_OK : status;
    });
    require(std::uint64_t{result_.hashes} + result_.abandoned <= oldest.count,
            "a batch has no more hashes than nonces");
    require(result_.hit_count <= ADIT_MAX_HITS, "hit_count is at most ADIT_MAX_HITS");
    require(result_.hint_count <= ADIT_MAX_HINTS, "hint_count is at most ADIT_MAX_HINTS");
    std::ranges::sort(std::span(result_.hits, result_.hit_count), {}, &adit_hit::nonce);
    return result_;
}

Measurement Device::measure(const ProbeReads& request) {
    Measurement result;
    call(probe_->random_reads, handle_, request.span_bytes, request.read_bytes, result.values.data());
    return result;
}

Measurement Device::measure(const ProbeIntegers& /*request*/) {
    Measurement result;
    call(probe_->integer_speed, handle_, result.values.data(), &result.values[1]);
    return result;
}

Measurement Device::measure(const ProbeLaunch& request) {
    Measurement result;
    call(probe_->launch_time, handle_, request.blocks, result.values.data());
    return result;
}

adit_batch make_batch(adit_dataset* dataset, const Search& search, NonceRange nonces) {
    adit_batch batch{.struct_size = sizeof batch,
                     .count = static_cast<std::uint32_t>(nonces.count),
                     .first_nonce = nonces.first,
                     .generation = search.generation,
                     .boundary = search.boundary,
                     .height = search.height,
                     .dataset = dataset};
    std::ranges::copy(search.header, batch.header);
    const std::size_t bytes = std::min(search.long_header.size(), sizeof batch.long_header);
    batch.long_header_bytes = static_cast<std::uint32_t>(bytes);
    std::copy_n(search.long_header.begin(), bytes, batch.long_header);
    return batch;
}

}  // namespace adit::worker
