#include "app/dag_fit.hpp"

#include "algorithms/partial.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>

namespace adit::app {
namespace {

// About what a driver keeps for itself and for a worker, on a card that drives no display.
constexpr std::uint64_t driver_bytes = 160ULL << 20;

bool has_limited_memory(const devices::Card& card) {
    return !card.routes.empty() && !card.device.is_cpu && card.device.memory_bytes > 0;
}

std::uint64_t room_of(const devices::Card& card) {
    const std::uint64_t room = card.device.memory_bytes - std::min(card.device.memory_bytes, driver_bytes);
    const auto& options = card.routes.front().open.options;
    const auto limit = std::ranges::find(options, "memory_limit_mib", &worker::Option::name);
    const std::uint64_t mib =
        limit == options.end() ? 0 : parse_number<std::uint64_t>(limit->value).value_or(0);
    return mib > 0 && mib <= room >> 20 ? mib << 20 : room;
}

bool can_hold_part(const devices::Card& card, const std::vector<devices::Plugin>& plugins) {
    return std::ranges::any_of(plugins, [&](const devices::Plugin& plugin) {
        return plugin.info.name == card.routes.front().backend && plugin.info.can_hold_part;
    });
}

std::string date_text(std::chrono::sys_days day) {
    const std::chrono::year_month_day date(day);
    return fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                       static_cast<unsigned>(date.day()));
}

std::string until_text(std::optional<std::chrono::sys_days> day) {
    return day ? "until about " + date_text(*day) : "in every epoch that Adit takes";
}

}  // namespace

json::object DagFit::fields() const {
    constexpr std::array extents{"whole", "partly", "not"};
    return {{"coin", coin},
            {"dag_bytes", dag_bytes},
            {"room_bytes", room_bytes},
            {"fits", extents.at(static_cast<std::size_t>(extent))},
            {"whole_until", whole_until ? json::value(date_text(*whole_until)) : nullptr},
            {"partly_until", partly_until ? json::value(date_text(*partly_until)) : nullptr}};
}

std::string DagFit::text() const {
    const std::string sizes =
        fmt::format("{} today, with room for about {}", mib_text(dag_bytes), mib_text(room_bytes));
    if (extent == Extent::whole) {
        return fmt::format("fits whole {}{} ({})", until_text(whole_until),
                           partly_until ? ", and partly " + until_text(partly_until) : "", sizes);
    }
    return extent == Extent::partly
               ? fmt::format("fits partly {}, at a reduced hashrate ({})", until_text(partly_until), sizes)
               : fmt::format("does not fit ({})", sizes);
}

std::uint64_t block_today(const algorithms::Blockchain& chain) {
    const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
    // A rig whose clock was never set is at least this late.
    return chain.block_on(std::max(today, chain.known_date));
}

std::vector<DagFit> dag_fits(const devices::Card& card, const std::vector<devices::Plugin>& plugins) {
    std::vector<DagFit> fits;
    if (!has_limited_memory(card) || !card.algorithm) {
        return fits;
    }
    const algorithms::EpochRules& rules = card.algorithm->epochs();
    // Only skipping is counted on, since fetching needs a wide slot.
    const double least_held_fraction = 1 - algorithms::most_skipped_fraction(card.algorithm->hash_function());
    for (const algorithms::Blockchain& chain : card.algorithm->row().chains) {
        const std::uint64_t block = block_today(chain);
        const auto epoch = algorithms::epoch_of_block(rules, block);
        if (!epoch) {
            continue;
        }
        DagFit& fit = fits.emplace_back(DagFit{chain.coin, algorithms::dataset_bytes(*epoch), room_of(card)});
        const auto outgrows = [&](std::uint64_t bytes) {
            const auto beyond = algorithms::first_block_beyond(rules, block, bytes);
            return beyond ? std::optional(chain.date_of(*beyond)) : std::nullopt;
        };
        const auto largest =
            static_cast<std::uint64_t>(static_cast<double>(fit.room_bytes) / least_held_fraction);
        if (fit.dag_bytes <= largest && can_hold_part(card, plugins)) {
            fit.extent = DagFit::Extent::partly;
            fit.partly_until = outgrows(largest);
        }
        if (fit.dag_bytes <= fit.room_bytes) {
            fit.extent = DagFit::Extent::whole;
            fit.whole_until = outgrows(fit.room_bytes);
        }
    }
    return fits;
}

std::string note_on_dag_fits(const std::vector<devices::Card>& cards) {
    std::string note;
    for (const devices::Card& card : cards) {
        if (!has_limited_memory(card)) {
            continue;
        }
        if (card.algorithm && !card.algorithm->row().chains.empty()) {
            return fmt::format("Dates are estimates. They allow {} for the driver, and none for a display.\n",
                               mib_text(driver_bytes));
        }
        note = card.algorithm
                   ? fmt::format("Adit knows no height for {}, so it cannot say how long the DAG fits.\n",
                                 card.algorithm->name())
                   : "To see how long the DAG fits each card, add --algo, or -c with your rig file.\n";
    }
    return note;
}

}  // namespace adit::app
