// Estimates whether the DAG fits a card and for how long, without opening the card or asking a pool.
#pragma once

#include "app/json.hpp"
#include "devices/cards.hpp"

#include <chrono>
#include <optional>

namespace adit::app {

/// How one coin's DAG fits one card.
struct DagFit {
    enum class Extent { whole, partly, none };

    std::string_view coin;
    std::uint64_t dag_bytes = 0;  ///< Today's.
    std::uint64_t room_bytes = 0;
    Extent extent = Extent::none;
    /// Each is empty if that time is past, or never comes.
    std::optional<std::chrono::sys_days> whole_until;
    std::optional<std::chrono::sys_days> partly_until;

    json::object fields() const;
    std::string text() const;
};

/// Estimates the chain's height from today's date.
std::uint64_t block_today(const algorithms::Blockchain& chain);

/// Returns an entry for each known chain of the card's algorithm. A CPU, or a card without a plugin, has
/// none.
std::vector<DagFit> dag_fits(const devices::Card& card, const std::vector<devices::Plugin>& plugins);

/// Returns a line that says what those entries rest on or why there are none. Without a GPU it is empty.
std::string note_on_dag_fits(const std::vector<devices::Card>& cards);

}  // namespace adit::app
