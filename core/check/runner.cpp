#include "check/runner.hpp"

#include "base/log.hpp"
#include "os/paths.hpp"
#include "os/process.hpp"
#include "worker/plugin_library.hpp"

#include <adit/plugin.hpp>
#include <boost/interprocess/anonymous_shared_memory.hpp>

namespace adit::check {
namespace {

/// A child writes this in shared memory, so that its parent can read it even after a crash.
struct Record {
    char place[128];
    char rule[256];
    char finding[1024];
    Verdict verdict;
    bool finished;
};

const adit_host& host() {
    static const std::string cache_folder = os::cache_folder();
    // Every case opens the device anew, so what a plugin says about that is only a detail.
    const auto log = [](void*, std::int32_t level, const char* text) {
        log::write(level >= ADIT_LOG_WARNING ? log::Level::warning : log::Level::debug, text);
    };
    static const adit_host services{
        .struct_size = sizeof(adit_host), .log = log, .cache_folder = cache_folder.c_str()};
    return services;
}

const adit_plugin& load(const std::string& file, const Trace& trace) {
    trace("while loading");
    return worker::load_plugin(file);
}

void run_and_record(Record& record, const std::function<void(const Trace&)>& body) {
    const auto end = [&](Verdict verdict, const std::string& finding) {
        record.verdict = verdict;
        sdk::set_text(record.finding, finding);
    };
    try {
        body([&](const std::string& place) { sdk::set_text(record.place, place); });
    } catch (const Skipped& skipped) {
        end(Verdict::skipped, skipped.reason);
    } catch (const Broken& broken) {
        end(Verdict::failed, broken.finding);
        sdk::set_text(record.rule, broken.rule);
    } catch (const std::exception& failure) {
        end(Verdict::failed, failure.what());
    }
    record.finished = true;
}

}  // namespace

Result Runner::attempt(const char* name, const char* rule, const Body& body) const {
    const auto memory = boost::interprocess::anonymous_shared_memory(sizeof(Record));
    auto* const record = new (memory.get_address()) Record{};

    const auto start = std::chrono::steady_clock::now();
    std::optional<int> wait_status = 0;
    if (deadline_) {
        wait_status = os::run_forked([&] { run_and_record(*record, body); }, *deadline_);
    } else {
        run_and_record(*record, body);
    }
    Result result{name, record->verdict, record->rule[0] != 0 ? record->rule : rule, record->finding,
                  std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
    if (!record->finished) {
        result.verdict = Verdict::failed;
        result.finding = wait_status
                             ? fmt::format("it {} {}", os::ending_text(*wait_status), record->place)
                             : fmt::format("it was still {} after {} s", record->place, deadline_->count());
    }
    // Each further hang would cost a deadline, and in this process the plugin is left in an unknown state.
    result.ends_the_run = result.verdict == Verdict::failed && (!wait_status || !deadline_);
    return result;
}

Listing Runner::list() const {
    auto ends = worker::Channel::make_pair();
    const auto survey = [&](const Trace& trace) {
        const adit_plugin& plugin = load(file_, trace);
        trace("while listing its options and devices");
        try {
            worker::survey(plugin, host(), {.list_devices = true}, ends.second);
        } catch (const sdk::Error& failure) {
            expect(failure.status() == ADIT_UNSUPPORTED,
                   fmt::format("enumerate() failed: {}", failure.what()));
            throw Skipped{failure.what()};
        }
    };
    Listing listing{
        attempt("plugin.load",
                "adit_plugin_entry gives a whole table of this major, whose enumerate() lists the "
                "devices or is ADIT_UNSUPPORTED.",
                survey)};
    while (ends.first.wait({})) {
        const worker::Report report = ends.first.receive<worker::Report>().value();
        if (const auto* plugin = std::get_if<worker::PluginInfo>(&report)) {
            listing.plugin = *plugin;
        } else if (const auto* device = std::get_if<worker::DeviceInfo>(&report)) {
            listing.devices.push_back(*device);
        }
    }
    if (listing.result.verdict != Verdict::passed) {
        listing.devices.clear();
    }
    if (listing.result.verdict == Verdict::skipped) {
        listing.result.verdict = Verdict::passed;
    }
    return listing;
}

Result Runner::run(const Case& tested, const worker::DeviceInfo& device, const Options& options) const {
    Result result = attempt(tested.name, tested.rule, [&](const Trace& trace) {
        // After a failure it is never freed, since the plugin's threads may still use its datasets.
        auto* const session = new Session(load(file_, trace), host(), device, options, trace);
        const auto close = [&] {
            session->close();
            delete session;
        };
        session->open();
        try {
            tested.run(*session);
        } catch (const Skipped&) {
            close();
            throw;
        }
        close();
    });
    // All other cases rely on the basic ones.
    const bool is_basic = std::string_view(tested.name).starts_with("basic.");
    result.ends_the_run = result.ends_the_run || (is_basic && result.verdict != Verdict::passed);
    return result;
}

std::vector<Case> all_cases() {
    std::vector<Case> cases;
    for (const Cases& group :
         {basic_cases(), dataset_cases(), search_cases(), known_answer_cases(), cancel_cases(),
          hash_function_cases(), table_cases(), variant_cases(), partial_cases(), device_cases()}) {
        cases.insert(cases.end(), group.begin(), group.end());
    }
    return cases;
}

}  // namespace adit::check
