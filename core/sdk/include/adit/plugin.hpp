// Lets a plugin be written as C++ classes that throw. The contracts are those of plugin.h.
#pragma once

#include <adit/plugin.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <map>
#include <memory>
#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

struct adit_device {};
struct adit_dataset {};

namespace adit::sdk {

/// Throw this to fail a call with a status. std::bad_alloc gives ADIT_OUT_OF_MEMORY, and any other exception
/// gives ADIT_DEVICE_LOST.
class Error : public std::runtime_error {
public:
    Error(adit_status status, const std::string& cause) : std::runtime_error(cause), status_(status) {}
    adit_status status() const noexcept { return status_; }

private:
    adit_status status_;
};

/// Fills a fixed text field, cutting what does not fit.
template <std::size_t Size>
void set_text(char (&field)[Size], std::string_view text) noexcept {
    field[text.copy(field, Size - 1)] = '\0';
}

inline void log(const adit_host& host, std::int32_t level, const std::string& text) {
    host.log(host.context, level, text.c_str());
}

/// The options that the user set.
class Options {
public:
    explicit Options(std::span<const adit_option> options) {
        for (const adit_option& option : options) {
            values_[option.name] = option.value;
        }
    }

    std::string text(const std::string& name, const std::string& fallback = {}) const {
        const auto found = values_.find(name);
        return found == values_.end() ? fallback : found->second;
    }

    std::int64_t integer(const std::string& name, std::int64_t fallback) const {
        return values_.contains(name) ? std::stoll(values_.at(name)) : fallback;
    }

private:
    std::map<std::string, std::string> values_;
};

/// A dataset on a device. release() destroys it.
class Dataset : public adit_dataset {
public:
    virtual ~Dataset() = default;
    virtual void read_items(std::uint32_t first, std::span<std::uint8_t> items) = 0;
};

/// An open device. close() destroys it.
class Device : public adit_device {
public:
    virtual ~Device() = default;
    virtual adit_device_limits limits() const = 0;
    virtual std::unique_ptr<Dataset> prepare(const adit_dataset_spec& spec) = 0;
    virtual void submit(const adit_batch& batch, Dataset& dataset) = 0;
    /// Fills in the result, whose counts start at zero. Returns false if the batch was cut short.
    virtual bool collect(adit_batch_result& result) = 0;
    virtual void cancel(std::uint64_t generation) noexcept = 0;
};

/// A backend whose open() returns one of these gets the probe extension.
class ProbedDevice : public Device {
public:
    struct IntegerSpeed {
        double one_thread;
        double whole_device;
    };
    virtual double random_reads_per_second(std::uint64_t span_bytes, std::uint32_t read_bytes) = 0;
    virtual IntegerSpeed integer_speed() = 0;
    virtual double launch_seconds(std::uint32_t blocks) = 0;
};

/// A device type that also derives from this gets the extension for building ahead.
class BuildsAhead {
public:
    virtual ~BuildsAhead() = default;
    virtual std::unique_ptr<Dataset> begin(const adit_dataset_spec& spec) = 0;
    virtual void advance(Dataset& dataset) = 0;
};

/// A device type that also derives from this gets the extension for partial datasets.
class HoldsPartialDatasets {
public:
    virtual ~HoldsPartialDatasets() = default;
    virtual std::unique_ptr<Dataset> prepare_part(const adit_dataset_spec& spec, double least_rate,
                                                  adit_partial_dataset& part) = 0;
    virtual std::uint64_t room() = 0;
};

/// Returns the readings of a device that has no sensor.
constexpr adit_sensors no_readings() {
    constexpr float none = std::numeric_limits<float>::quiet_NaN();
    return {sizeof(adit_sensors), none, none, none, none, none, none, none, none, none};
}

/// A device type that also derives from this gets the sensors extension.
class HasSensors {
public:
    virtual ~HasSensors() = default;
    virtual void read_sensors(adit_sensors& sensors) noexcept = 0;
};

/// A device type that also derives from this gets the extension for variants.
class HasVariants {
public:
    virtual ~HasVariants() = default;
    /// Fills in the list, whose count starts at zero.
    virtual void list_variants(Dataset& dataset, adit_variants& variants) noexcept = 0;
    virtual void choose_variant(Dataset& dataset, std::uint32_t index) noexcept = 0;
};

namespace detail {

/// Makes the call, and turns any exception into a status and a message.
template <class Call>
adit_status guard(adit_message* message, Call call) noexcept {
    try {
        call();
        return ADIT_OK;
    } catch (const Error& error) {
        set_text(message->text, error.what());
        return error.status();
    } catch (const std::bad_alloc&) {
        set_text(message->text, "out of host memory");
        return ADIT_OUT_OF_MEMORY;
    } catch (const std::exception& error) {
        set_text(message->text, error.what());
    } catch (...) {
        set_text(message->text, "unknown exception");
    }
    return ADIT_DEVICE_LOST;
}

inline void require(bool holds, const char* rule) {
    if (!holds) {
        throw Error(ADIT_INVALID_ARGUMENT, rule);
    }
}

/// The host may be of another minor, so this copies only the fields that both sides have.
template <class Struct>
void copy_common_fields(Struct& to, const Struct& from, std::uint32_t host_size) noexcept {
    std::memcpy(&to, &from, std::min<std::size_t>(host_size, sizeof(Struct)));
}

inline ProbedDevice& probed(adit_device* device) {
    return *static_cast<ProbedDevice*>(device);
}

inline constexpr adit_probe_extension probe_table{
    [](adit_device* device, std::uint64_t span, std::uint32_t read, double* rate, adit_message* message) {
        return guard(message, [&] {
            require((read == 32 || read == 128 || read == 256) && span >= read,
                    "reads are 32, 128 or 256 bytes of a span");
            *rate = probed(device).random_reads_per_second(span, read);
        });
    },
    [](adit_device* device, double* one_thread, double* whole_device, adit_message* message) {
        return guard(message, [&] {
            const auto speed = probed(device).integer_speed();
            *one_thread = speed.one_thread;
            *whole_device = speed.whole_device;
        });
    },
    [](adit_device* device, std::uint32_t blocks, double* seconds, adit_message* message) {
        return guard(message, [&] {
            require(blocks > 0, "a launch has at least one block");
            *seconds = probed(device).launch_seconds(blocks);
        });
    }};

/// The C functions of the plugin's table, which check their arguments and call the backend's classes.
template <class Backend>
struct Functions {
    using Opened = typename std::invoke_result_t<decltype(&Backend::open), const adit_host&, const char*,
                                                 const Options&>::element_type;

    static constexpr std::uint32_t max_count = 1U << 31;

    static adit_status enumerate(const adit_host* host, void (*visit)(void*, const adit_device_info*),
                                 void* context, adit_message* message) {
        return guard(message, [&] {
            for (adit_device_info info : Backend::enumerate(*host)) {
                info.struct_size = sizeof info;
                visit(context, &info);
            }
        });
    }

    static adit_status open(const adit_host* host, const char* id, const adit_option* options,
                            std::uint32_t option_count, adit_device** device, adit_device_limits* limits,
                            adit_message* message) {
        return guard(message, [&] {
            auto opened = Backend::open(*host, id, Options({options, option_count}));
            adit_device_limits own = opened->limits();
            own.struct_size = limits->struct_size;
            copy_common_fields(*limits, own, limits->struct_size);
            *device = opened.release();
        });
    }

    static void close(adit_device* device) { delete static_cast<Device*>(device); }

    static bool implements(std::string_view algorithm) {
        for (const char* const* name = Backend::algorithms; *name != nullptr; ++name) {
            if (algorithm == *name) {
                return true;
            }
        }
        return false;
    }

    /// Returns a copy that has every field, also if the host is older.
    static adit_dataset_spec checked(const adit_dataset_spec* given) {
        adit_dataset_spec spec{};
        copy_common_fields(spec, *given, given->struct_size);
        if (!implements(spec.algorithm)) {
            throw Error(ADIT_UNSUPPORTED, std::string("no kernel for ") + spec.algorithm);
        }
        if (std::string_view(spec.algorithm) == "autolykos2") {
            require(spec.elements > 0 && spec.elements < max_count && spec.pages == (spec.elements + 3) / 4,
                    "a table has 1 to 2^31 - 1 elements, and just the pages that hold them");
            return spec;
        }
        require(spec.elements == 0, "only a table has elements");
        require(spec.parents > 0 && spec.parents % 16 == 0, "parents is a positive multiple of 16");
        require(spec.pages > 0 && spec.pages < max_count && spec.light_cache_items > 0 &&
                    spec.light_cache_items < max_count,
                "pages and light_cache_items are 1 to 2^31 - 1");
        return spec;
    }

    static adit_status prepare(adit_device* device, const adit_dataset_spec* spec, adit_dataset** dataset,
                               adit_message* message) {
        return guard(message,
                     [&] { *dataset = static_cast<Device*>(device)->prepare(checked(spec)).release(); });
    }

    static adit_status begin(adit_device* device, const adit_dataset_spec* spec, adit_dataset** dataset,
                             adit_message* message) {
        return guard(message,
                     [&] { *dataset = static_cast<Opened*>(device)->begin(checked(spec)).release(); });
    }

    static adit_status advance(adit_device* device, adit_dataset* dataset, adit_message* message) {
        return guard(message,
                     [&] { static_cast<Opened*>(device)->advance(*static_cast<Dataset*>(dataset)); });
    }

    static adit_status prepare_part(adit_device* device, const adit_dataset_spec* spec, double least_rate,
                                    adit_dataset** dataset, adit_partial_dataset* part,
                                    adit_message* message) {
        return guard(message, [&] {
            *dataset = static_cast<Opened*>(device)->prepare_part(checked(spec), least_rate, *part).release();
        });
    }

    static adit_status room(adit_device* device, std::uint64_t* bytes, adit_message* message) {
        return guard(message, [&] { *bytes = static_cast<Opened*>(device)->room(); });
    }

    static void read_sensors(adit_device* device, adit_sensors* sensors) {
        // An older host's struct is shorter.
        adit_sensors all = no_readings();
        static_cast<Opened*>(device)->read_sensors(all);
        all.struct_size = sensors->struct_size;
        std::memcpy(sensors, &all, std::min<std::size_t>(all.struct_size, sizeof all));
    }

    static void list_variants(adit_device* device, adit_dataset* dataset, adit_variants* variants) {
        variants->count = 0;
        static_cast<Opened*>(device)->list_variants(*static_cast<Dataset*>(dataset), *variants);
    }

    static void choose_variant(adit_device* device, adit_dataset* dataset, std::uint32_t index) {
        static_cast<Opened*>(device)->choose_variant(*static_cast<Dataset*>(dataset), index);
    }

    static void release(adit_device* /*device*/, adit_dataset* dataset) {
        delete static_cast<Dataset*>(dataset);
    }

    static adit_status read_items(adit_device* /*device*/, adit_dataset* dataset, std::uint32_t first,
                                  std::uint32_t count, std::uint8_t* items, adit_message* message) {
        return guard(message, [&] {
            static_cast<Dataset*>(dataset)->read_items(first, {items, std::size_t{count} * ADIT_ITEM_BYTES});
        });
    }

    static adit_status submit(adit_device* device, const adit_batch* batch, adit_message* message) {
        return guard(message, [&] {
            require(batch->count > 0 && batch->count <= max_count, "a batch has 1 to 2^31 nonces");
            require(batch->count - 1 <= UINT64_MAX - batch->first_nonce, "a batch ends by nonce 2^64 - 1");
            adit_batch own{};
            copy_common_fields(own, *batch, batch->struct_size);
            require(own.long_header_bytes <= ADIT_MAX_HEADER_BYTES, "a header has at most 256 bytes");
            static_cast<Device*>(device)->submit(own, *static_cast<Dataset*>(batch->dataset));
        });
    }

    static adit_status collect(adit_device* device, adit_batch_result* result, adit_message* message) {
        adit_batch_result own{};
        own.struct_size = result->struct_size;
        bool whole = true;
        const adit_status status =
            guard(message, [&] { whole = static_cast<Device*>(device)->collect(own); });
        copy_common_fields(*result, own, result->struct_size);
        return whole ? status : ADIT_CANCELLED;
    }

    static void cancel(adit_device* device, std::uint64_t generation) {
        static_cast<Device*>(device)->cancel(generation);
    }

    static const void* extension(const char* name) {
        const std::string_view wanted = name;
        if constexpr (std::is_base_of_v<BuildsAhead, Opened>) {
            static constexpr adit_ahead_extension table{begin, advance};
            if (wanted == ADIT_EXTENSION_AHEAD) {
                return &table;
            }
        }
        if constexpr (std::is_base_of_v<HoldsPartialDatasets, Opened>) {
            static constexpr adit_partial_extension table{prepare_part, room};
            if (wanted == ADIT_EXTENSION_PARTIAL) {
                return &table;
            }
        }
        if constexpr (std::is_base_of_v<HasSensors, Opened>) {
            static constexpr adit_sensors_extension table{read_sensors};
            if (wanted == ADIT_EXTENSION_SENSORS) {
                return &table;
            }
        }
        if constexpr (std::is_base_of_v<HasVariants, Opened>) {
            static constexpr adit_variants_extension table{list_variants, choose_variant};
            if (wanted == ADIT_EXTENSION_VARIANTS) {
                return &table;
            }
        }
        return std::is_base_of_v<ProbedDevice, Opened> && wanted == ADIT_EXTENSION_PROBE ? &probe_table
                                                                                         : nullptr;
    }
};

}  // namespace detail

/// The table for adit_plugin_entry to return. Backend has these static members:
///
///     const char* name, version;
///     const char* algorithms[], architectures[];  // each ends in nullptr, and may be a pointer
///     const adit_option_info* options[];          // ends in nullptr
///     std::vector<adit_device_info> enumerate(const adit_host&);
///     std::unique_ptr<Device> open(const adit_host&, const std::string& id, const Options&);
///
/// open() may return a type derived from Device, whose bases then decide the plugin's extensions.
template <class Backend>
const adit_plugin* plugin_table() noexcept {
    using Functions = detail::Functions<Backend>;
    static const adit_plugin table{
        .struct_size = sizeof(adit_plugin),
        .abi_major = ADIT_ABI_MAJOR,
        .abi_minor = ADIT_ABI_MINOR,
        .name = Backend::name,
        .version = Backend::version,
        .algorithms = Backend::algorithms,
        .architectures = Backend::architectures,
        .options = Backend::options,
        .enumerate = Functions::enumerate,
        .open = Functions::open,
        .close = Functions::close,
        .prepare = Functions::prepare,
        .release = Functions::release,
        .read_items = Functions::read_items,
        .submit = Functions::submit,
        .collect = Functions::collect,
        .cancel = Functions::cancel,
        .extension = Functions::extension,
    };
    return &table;
}

}  // namespace adit::sdk
