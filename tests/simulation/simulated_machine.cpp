#include "simulation/simulated_machine.hpp"

#include "worker/batch_sizer.hpp"

#include <fmt/core.h>

#include <cmath>

namespace adit::test {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

constexpr std::uint64_t context_bytes = 300 << 20;
constexpr auto report_interval = 2s;
constexpr int build_steps = 4;  ///< of a second each

/// Takes every hit for a share.
struct TrustingDataset final : mining::HostDataset {
    using HostDataset::HostDataset;

    Hash256 final_hash(const algorithms::Work& /*work*/, const adit_hit& /*hit*/) const override {
        return {};
    }
    std::vector<bool> are_right(std::span<const mining::Hit> hits) const override {
        std::vector<bool> verdicts(hits.size(), true);
        return verdicts;
    }
};

}  // namespace

/// Answers the supervisor's commands as a worker process does.
class SimulatedWorker final : public devices::WorkerLink {
public:
    SimulatedWorker(SimulatedMachine& machine, SimulatedCard& card, std::string plugin, Handlers handlers)
        : backend(std::move(plugin)),
          machine_(machine),
          card_(card),
          handlers_(std::move(handlers)),
          life_timer_(machine.clock()),
          build_timer_(machine.clock()),
          report_timer_(machine.clock()),
          share_timer_(machine.clock()) {
        card.worker = this;
        ++card.starts;
        life_timer_.start(500ms, [this] { open(); });
    }

    ~SimulatedWorker() override { card_.worker = nullptr; }

    void send(worker::Command command) override {
        if (is_open_) {
            std::visit([this](const auto& request) { this->handle(request); }, command);
        } else {
            early_commands_.push_back(std::move(command));
        }
    }

    void end() override {
        if (!std::exchange(is_ending_, true)) {
            halt();
            life_timer_.start(100ms,
                              [this] { std::exchange(handlers_.on_end, nullptr)("exited with code 1"); });
        }
    }

    bool is_ending() const override { return is_ending_; }

    void fail(adit_status status, const std::string& text) {
        halt();
        report(worker::Failure{status, text});
    }

    std::optional<std::size_t> hashing_for() const {
        return can_hash() && !nonces_.empty() ? std::optional(SimulatedPool::maker_of(search_.header))
                                              : std::nullopt;
    }

    const std::string backend;
    bool is_hung = false;
    bool is_building = false;

private:
    struct Dataset {
        std::uint64_t id = 0;
        std::uint64_t bytes = 0;
        double held_fraction = 1;
    };

    bool can_hash() const { return is_open_ && in_use_.bytes > 0 && !is_building; }

    bool has_room(std::uint64_t bytes) const {
        return context_bytes + card_.held_bytes + spare_.bytes + bytes <= SimulatedCard::memory_bytes;
    }

    std::uint64_t room() const {
        return SimulatedCard::memory_bytes -
               std::min(SimulatedCard::memory_bytes, context_bytes + card_.held_bytes);
    }

    static double kept_rate(double held_fraction) { return std::pow(held_fraction, 48); }

    void report_built(double seconds) {
        report(worker::Built{in_use_.id, seconds, in_use_.held_fraction, kept_rate(in_use_.held_fraction)});
    }

    void report(worker::Report said) {
        machine_.clock().post([alive = std::weak_ptr(alive_), this, said = std::move(said)] {
            if (!alive.expired()) {
                handlers_.on_report(said);
            }
        });
    }

    void halt() {
        is_open_ = is_building = false;
        build_timer_.cancel();
        report_timer_.cancel();
    }

    void open() {
        if (machine_.missing_plugin_files.contains(backend) || machine_.failing_drivers.contains(backend)) {
            fail(ADIT_UNSUPPORTED, "the plugin or its driver cannot be loaded");
        } else if (!card_.is_present) {
            fail(ADIT_INVALID_ARGUMENT, "the driver sees no card at " + card_.address);
        } else if (!has_room(0)) {
            fail(ADIT_OUT_OF_MEMORY, "there is no room for a context");
        } else {
            is_open_ = true;
            report(worker::Opened{.can_hold_part = card_.can_hold_part});
            for (worker::Command& command : std::exchange(early_commands_, {})) {
                send(std::move(command));
            }
            report_regularly();
        }
    }

    void report_regularly() {
        report_timer_.start(report_interval, [this] { report_regularly(); });
        catch_up();
        if (card_.celsius) {
            report(
                worker::Readings{{sizeof(adit_sensors), *card_.celsius, NAN, 50, card_.watts, 1500, 5000}});
        }
    }

    void handle(const worker::Prepare& request) {
        handle(worker::Search{});
        build_timer_.cancel();
        in_use_ = std::exchange(is_building, false) ? Dataset{} : in_use_;
        if (in_use_.held_fraction < 1 && (in_use_.id != request.dataset || request.enlarges)) {
            in_use_ = {};
        }
        if (spare_.id == request.dataset) {
            std::swap(in_use_, spare_);
        }
        if (in_use_.id == request.dataset) {
            report_built(0);
            return;
        }
        const std::uint64_t bytes = request.dataset_bytes();
        spare_ = in_use_.bytes > 0 ? in_use_ : spare_;
        spare_ = has_room(bytes) ? spare_ : Dataset{};
        const double fraction = std::min(1.0, static_cast<double>(room()) / static_cast<double>(bytes));
        if (fraction < 1) {
            handle(worker::AskRoom{});
        }
        is_building = kept_rate(fraction) >= (card_.can_hold_part ? 0.25 : 1);
        in_use_ = is_building ? Dataset{request.dataset, std::min(bytes, room()), fraction} : Dataset{};
        is_building ? build(1) : report(worker::OutOfMemory{request.dataset, "too little is free"});
    }

    /// Only tables are built ahead here.
    void handle(const worker::PrepareAhead& request) {
        ++card_.requests_ahead;
        if (!request.next.is_table() || is_building) {
            return;
        }
        spare_ = {};
        if (const Dataset next{request.next.dataset, request.next.dataset_bytes()};
            has_room(in_use_.bytes + next.bytes)) {
            build_timer_.start(build_steps * 1s, [this, next] {
                spare_ = next;
                report(worker::Built{next.id, build_steps});
            });
        }
    }

    void handle(const worker::AskRoom& /*request*/) {
        if (card_.can_hold_part && !is_hung) {
            // What it holds, no other process can take.
            report(worker::Room{std::max(room(), in_use_.bytes) + card_.overstated_bytes});
        }
    }

    void build(int step) {
        card_.overclocked_builds += card_.has_memory_overclock ? 1 : 0;
        build_timer_.start(1s, [this, step] {
            is_hung = is_hung || card_.hangs_in_builds;
            if (is_hung) {
                return;
            }
            if (step < build_steps) {
                report(worker::Progress{in_use_.id, static_cast<double>(step) / build_steps});
                build(step + 1);
            } else {
                is_building = false;
                hashed_until_ = machine_.clock().now();
                ++card_.builds;
                report_built(build_steps);
            }
        });
    }

    void handle(const worker::Search& search) {
        catch_up();
        search_ = search;
        nonces_.clear();
        handle(worker::MoreNonces{search.generation, search.nonces});
        search.nonces.count > 0 ? await_share() : share_timer_.cancel();
    }

    void handle(const worker::Idle& idle) { handle(worker::Search{.generation = idle.generation}); }

    void handle(const worker::MoreNonces& more) {
        if (more.generation == search_.generation && more.nonces.count > 0) {
            nonces_.push_back(more.nonces);
            has_asked_ = false;
            ask_for_nonces();
        }
    }

    template <class Other>
    void handle(const Other& /*request*/) {}

    void ask_for_nonces() {
        const auto lease =
            static_cast<std::uint64_t>(2.2 * card_.hashrate * Seconds(report_interval).count());
        std::uint64_t left = 0;
        for (const worker::NonceRange& range : nonces_) {
            left += range.count;
        }
        if (left < lease / 2 && !std::exchange(has_asked_, true)) {
            report(worker::NeedNonces{search_.generation, lease});
        }
    }

    void await_share() {
        const double rate = card_.hashrate * worker::hit_chance(search_.boundary);
        const Seconds wait(std::min(std::exponential_distribution(rate)(machine_.random), 1e6));
        share_timer_.start(std::chrono::duration_cast<Duration>(wait), [this] {
            catch_up(true);
            await_share();
        });
    }

    /// Reports the hashes of the time since the last call.
    void catch_up(bool found_share = false) {
        const Time now = machine_.clock().now();
        auto due = static_cast<std::uint64_t>(card_.hashrate *
                                              Seconds(now - std::exchange(hashed_until_, now)).count());
        if (!hashing_for()) {
            return;
        }
        if (card_.crashes_in_batches) {
            fail(ADIT_DEVICE_LOST, "an illegal address");
            return;
        }
        worker::Results results{.generation = search_.generation, .time = now, .boundary = search_.boundary};
        while (due > 0 && !nonces_.empty()) {
            worker::NonceRange& range = nonces_.front();
            const std::uint64_t count = std::min(due, range.count);
            if (std::exchange(found_share, false)) {
                results.hits.push_back({.nonce = range.first});
            }
            results.hashes += count;
            due -= count;
            range = {range.first + count, range.count - count};
            if (range.count == 0) {
                nonces_.pop_front();
            }
        }
        results.expected_hits = static_cast<double>(results.hits.size());
        results.faulty_hits = card_.gives_wrong_results ? 1 : 0;
        card_.hashes += results.hashes;
        report(std::move(results));
        ask_for_nonces();
    }

    SimulatedMachine& machine_;
    SimulatedCard& card_;
    Handlers handlers_;
    const std::shared_ptr<bool> alive_ = std::make_shared<bool>();
    bool is_open_ = false;
    bool is_ending_ = false;
    std::vector<worker::Command> early_commands_;
    Dataset in_use_;
    Dataset spare_;
    worker::Search search_;
    std::deque<worker::NonceRange> nonces_;
    bool has_asked_ = false;
    Time hashed_until_;
    Timer life_timer_;
    Timer build_timer_;
    Timer report_timer_;
    Timer share_timer_;
};

void SimulatedCard::leave_room(std::uint64_t bytes) {
    held_bytes = memory_bytes - context_bytes - bytes;
}

std::optional<std::size_t> SimulatedCard::hashing_for() const {
    return worker != nullptr ? worker->hashing_for() : std::nullopt;
}

std::string SimulatedCard::backend() const {
    return worker != nullptr ? worker->backend : "";
}

bool SimulatedCard::is_hung() const {
    return worker != nullptr && worker->is_hung;
}

bool SimulatedCard::is_building() const {
    return worker != nullptr && worker->is_building && !worker->is_hung;
}

void SimulatedCard::lose_device() const {
    if (worker != nullptr && !worker->is_ending()) {
        worker->fail(ADIT_DEVICE_LOST, "the device is lost");
    }
}

SimulatedMachine::SimulatedMachine(std::size_t card_count, std::size_t pool_count, std::uint64_t seed)
    : random(seed) {
    while (cards.size() < card_count) {
        cards.push_back({fmt::format("0000:{:02x}:00.0", cards.size() + 1)});
    }
    while (pools.size() < pool_count) {
        pools.emplace_back(clock_, static_cast<std::uint8_t>(pools.size()));
    }
}

std::unique_ptr<net::Channel> SimulatedMachine::open_stream(net::Route route, net::ChannelHandlers handlers) {
    return pools.at(route.port - 1U).connect(std::move(handlers));
}

std::unique_ptr<devices::WorkerLink> SimulatedMachine::start_worker(const devices::Route& route,
                                                                    devices::WorkerLink::Handlers handlers) {
    SimulatedCard& card = *std::ranges::find(cards, route.open.device_id, &SimulatedCard::address);
    if (card.worker != nullptr) {
        throw std::logic_error("a card has got a second worker");
    }
    return std::make_unique<SimulatedWorker>(*this, card, route.backend, std::move(handlers));
}

void SimulatedMachine::verify(std::function<std::function<void()>()> check) {
    clock_.after(1ms, check());
}

void SimulatedMachine::make_dataset(const mining::DatasetOrder& order, std::uint64_t /*disk_limit_bytes*/,
                                    std::stop_token stop, DatasetHandler handler) {
    light_caches_asked_for[order.epoch.number] = stop;
    const auto data = std::make_shared<TrustingDataset>(order);
    data->prepare = {.dataset = order.epoch.number + 1, .pages = algorithms::dataset_pages(order.epoch)};
    data->prepare.elements = algorithms::light_dataset(order.epoch, {}).elements;
    clock_.after(
        light_cache_failure.empty() && !data->prepare.is_table() ? 2s + order.epoch.number * 12ms : 1ms,
        [stop, handler, data, failure = light_cache_failure] {
            if (!stop.stop_requested()) {
                handler(failure.empty() ? data : nullptr, failure);
            }
        });
}

std::vector<devices::Plugin> SimulatedMachine::plugins() const {
    std::vector<devices::Plugin> found;
    for (const auto& [name, priority] :
         {std::pair{"cuda", ADIT_PRIORITY_NATIVE}, {"opencl", ADIT_PRIORITY_PORTABLE}}) {
        if (missing_plugin_files.contains(name)) {
            continue;
        }
        devices::Plugin& plugin =
            found.emplace_back(devices::Plugin{name, {.name = name, .algorithms = {"ethash", "autolykos2"}}});
        plugin.problem = failing_drivers.contains(name) ? "the driver does not start" : "";
        for (const SimulatedCard& card : cards) {
            if (card.is_present && plugin.problem.empty()) {
                plugin.devices.push_back({.priority = priority,
                                          .memory_bytes = SimulatedCard::memory_bytes,
                                          .id = card.address,
                                          .name = "Simulated",
                                          .pci = card.address});
            }
        }
    }
    return found;
}

void SimulatedMachine::survey(const std::vector<std::filesystem::path>& /*named_folders*/,
                              const devices::SurveyScope& /*scope*/, SurveyHandler handler) {
    ++surveys;
    clock_.after(3s, [handler, found = plugins()] { handler(found, ""); });
}

std::vector<devices::BusDevice> SimulatedMachine::gpus_on_bus() {
    std::vector<devices::BusDevice> gpus;
    for (const SimulatedCard& card : cards) {
        if (card.is_present) {
            gpus.push_back({card.address, "nvidia"});
        }
    }
    return gpus;
}

void SimulatedMachine::run_healing_command(const std::vector<std::string>& /*command*/,
                                           std::string_view event, const devices::Card& card,
                                           const std::string& /*reason*/) {
    healing_commands.push_back(fmt::format("{} {}", event, card.label));
}

}  // namespace adit::test
