// The cases for datasets that do not quite fit. The option memory_limit_mib makes a small one too large.
#include "algorithms/algorithm.hpp"
#include "check/cases.hpp"
#include "check/session.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace adit::check {
namespace {

using algorithms::HashFunction;

constexpr const char* limit_option = "memory_limit_mib";
constexpr std::uint32_t page_bytes = 2 * ADIT_ITEM_BYTES;
constexpr std::uint32_t pages_per_mib = (1U << 20) / page_bytes;
// How much of its rate a device keeps is not what most of these cases are about.
constexpr double any_rate = 1e-6;

std::uint64_t room_in_pages(Session& session) {
    std::uint64_t bytes = 0;
    session.expect_status(ADIT_OK, "room",
                          session.extension<adit_partial_extension>(ADIT_EXTENSION_PARTIAL).room,
                          session.device, &bytes);
    return bytes / page_bytes;
}

/// Opens the device with a limit of 1 MiB, and returns how many pages it then has room for.
std::uint32_t open_small(Session& session) {
    session.extension<adit_partial_extension>(ADIT_EXTENSION_PARTIAL);
    const adit_option_info* const* option = session.plugin.options;
    while (*option != nullptr && std::string_view((*option)->name) != limit_option) {
        ++option;
    }
    if (*option == nullptr) {
        throw Skipped{fmt::format("the plugin has no option {}", limit_option)};
    }
    session.open({{limit_option, "1"}});
    const std::uint64_t room = room_in_pages(session);
    expect(room >= pages_per_mib / 4 && room <= pages_per_mib,
           fmt::format("with {}=1, room() gives {} bytes", limit_option, room * page_bytes),
           "room() heeds memory_limit_mib.");
    return static_cast<std::uint32_t>(room);
}

Dataset& build_part(Session& session, const Shape& shape) {
    Dataset& dataset = session.prepare_part(shape, any_rate);
    session.wait_until_built(dataset);
    return dataset;
}

void expect_partial_search(Session& session, const Dataset& dataset) {
    // Half of the hashes are hits, the count is odd, and the nonces cross a 32-bit carry.
    const adit_batch batch = batch_of(dataset, (1UL << 32) - 100, 201, every_hash / 2);
    expect_complete_but_for_missing_pages(dataset, batch, session.search(batch));
}

void finds_the_hits_that_it_can(const HashFunction* function, Session& session) {
    const std::uint32_t room = open_small(session);
    // As at a change of epoch, the second has other items and lacks more of them.
    for (const std::uint8_t epoch : {0, 1}) {
        const Dataset& dataset = build_part(session, {.pages = room + room / 100 + 41U * epoch,
                                                      .seed = {epoch},
                                                      .function = function,
                                                      .height = epoch});
        const std::uint32_t held_items = 2 * dataset.part.held_pages;
        expect(held_items < dataset.reference.item_count(),
               "it holds a dataset that is larger than its room()");
        session.expect_items(dataset, 0, std::min(held_items, 8U));
        session.expect_items(dataset, held_items - std::min(held_items, 8U), std::min(held_items, 8U));
        if (epoch > 0 &&
            session.call("extension", session.plugin.extension, ADIT_EXTENSION_VARIANTS) != nullptr) {
            session.with_each_variant(dataset,
                                      [&](std::uint32_t) { expect_partial_search(session, dataset); });
        } else {
            expect_partial_search(session, dataset);
        }
        session.release(dataset);
    }
}

void replaces_a_partial_table(const HashFunction* function, Session& session) {
    const std::uint32_t room = open_small(session);
    Shape shape{.pages = room + room / 50, .function = function};
    const Dataset& older = build_part(session, shape);
    ++shape.height;
    Dataset& newer = session.replace(
        older, shape, [&](const Shape& next) -> Dataset& { return session.prepare_part(next, any_rate); });
    session.wait_until_built(newer);
    expect_partial_search(session, newer);
}

void knows_its_room(Session& session) {
    const std::uint32_t room = open_small(session);
    const Dataset& fitting = build_part(session, {.pages = room / 2});
    expect(fitting.part.held_pages == room / 2,
           fmt::format("it holds {} of {} pages, with room for {}", fitting.part.held_pages, room / 2, room),
           "If there is room by now, prepare() holds all pages.");
    session.expect_search(fitting, batch_of(fitting, 0, 40));
    const std::uint64_t later = room_in_pages(session);
    expect(later > room - room / 4,
           fmt::format("room() fell from {} to {} pages when it built a dataset", room, later));
}

void heeds_the_least_rate(Session& session) {
    constexpr double least_rate = 0.9;
    Dataset& half = session.prepare_part({.pages = 2 * open_small(session)}, least_rate);
    if (half.status == ADIT_OK) {
        expect(half.part.kept_rate >= least_rate,
               fmt::format("it keeps {:.2f} of its rate, and least_rate is {}", half.part.kept_rate,
                           least_rate));
    } else {
        session.compare_status(ADIT_OUT_OF_MEMORY, "prepare", half.status);
    }
    session.release(half);
    session.expect_device_works();
}

}  // namespace

Cases partial_cases() {
    Cases cases{
        {"partial.room", "room() counts the memory of the device's own datasets as free.", knows_its_room},
        {"partial.least_rate",
         "prepare() is ADIT_OUT_OF_MEMORY if less than least_rate would be kept, and the device stays "
         "usable.",
         heeds_the_least_rate}};
    for (const HashFunction* function : algorithms::hash_functions()) {
        cases.push_back(
            case_for(function, "partial.{}",
                     "Each hash that reads only held pages is finished, and any other is right or "
                     "abandoned.",
                     finds_the_hits_that_it_can));
        if (!function->uses_light_cache()) {
            cases.push_back(case_for(function, "partial.{}_donor", donor_rule, replaces_a_partial_table));
        }
    }
    return cases;
}

}  // namespace adit::check
