#include "mining/room_notices.hpp"

#include "algorithms/outlook.hpp"
#include "base/format.hpp"
#include "base/log.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace adit::mining {
namespace {

using namespace std::chrono_literals;
using Days = std::chrono::duration<double, std::chrono::days::period>;

constexpr Days warning_time{31};

}  // namespace

void RoomNotices::on_built(const devices::Card& card, const HostDataset& data, const worker::Built& built) {
    // All tables of one size are the same news.
    const std::uint64_t subject = data.epoch.lasts_one_block ? data.dataset_bytes() : built.dataset;
    if (built.held_fraction == 1) {
        if (told_fractions_.erase(subject) > 0) {
            log::info("{} now holds the whole DAG for {}", card.label, epoch_text(data.epoch));
        }
    } else if (std::exchange(told_fractions_[subject], built.held_fraction) != built.held_fraction) {
        const double held_bytes = built.held_fraction * static_cast<double>(data.dataset_bytes());
        log::warning(
            "{} ({}): the DAG for {} takes {} and the card has room for {}. With {} of it missing, the "
            "card keeps about {:.0f}% of its hashrate",
            card.label, card.device.name, epoch_text(data.epoch), mib_text(data.dataset_bytes()),
            mib_text(static_cast<std::uint64_t>(std::llround(held_bytes))),
            percent_text(1 - built.held_fraction), 100 * built.kept_rate);
    }
}

void RoomNotices::on_room(const devices::Card& card, const algorithms::Work& work, std::uint64_t room_bytes,
                          Time now) {
    // The most room of an hour counts, so that a program that holds memory for a while raises no alarm.
    most_room_ = std::max(most_room_, room_bytes);
    if (now < next_look_) {
        return;
    }
    next_look_ = now + 1h;
    const std::uint64_t room = std::exchange(most_room_, 0);
    const algorithms::Row& row = card.algorithm.value().row();
    const std::uint64_t block = algorithms::likely_block(row.epochs, work.epoch, work.height);
    const auto beyond = algorithms::first_block_beyond(row.epochs, block, room);
    if (!beyond || *beyond == block) {
        return;
    }
    const Days left = static_cast<double>(*beyond - block) * row.block_time;
    if (left <= warning_time) {
        next_look_ = now + 24h;
        const algorithms::Epoch epoch = algorithms::epoch_of_block(row.epochs, *beyond).value();
        log::warning(
            "{} ({}): the DAG outgrows the card in {}. At {} it takes {}, and the card has room for "
            "{}. "
            "From then on the card's hashrate falls with each epoch",
            card.label, card.device.name,
            left < Days(1.5) ? "a day or less" : fmt::format("about {:.0f} days", left.count()),
            epoch_text(epoch), mib_text(algorithms::dataset_bytes(epoch)), mib_text(room));
    }
}

}  // namespace adit::mining
