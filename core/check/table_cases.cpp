// The cases for functions whose dataset is the table of one block.
#include "algorithms/algorithm.hpp"
#include "check/cases.hpp"
#include "check/session.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace adit::check {
namespace {

using algorithms::HashFunction;
using namespace std::chrono_literals;

void expect_small_table(Session& session, const Dataset& table) {
    session.expect_all_items(table);
    session.expect_search(table, batch_of(table, 0, 70));
}

void takes_any_element_count(const HashFunction* function, Session& session) {
    for (const std::uint32_t elements : {1, 2, 4, 5, 255, 256, 1023}) {
        const Dataset& table =
            session.build({.pages = (elements + 3) / 4, .function = function, .elements = elements});
        expect_small_table(session, table);
        session.release(table);
    }
}

void follows_the_blocks(const HashFunction* function, Session& session) {
    const Dataset* table = &session.build({.pages = 67, .function = function, .height = 1'955'000});
    for (const std::uint32_t height : {1'955'001, 1'955'003, 1'955'002, INT32_MAX}) {
        Dataset& next =
            session.replace(*table, {.pages = 67, .function = function, .height = height},
                            [&](const Shape& shape) -> Dataset& { return session.prepare(shape); });
        session.wait_until_built(next);
        expect_small_table(session, next);
        table = &next;
    }
}

void builds_the_next_block_ahead(const HashFunction* function, Session& session) {
    const auto& ahead = session.extension<adit_ahead_extension>(ADIT_EXTENSION_AHEAD);
    const auto begin = [&](const Shape& shape) -> Dataset& { return session.begin(shape); };
    Shape shape{.function = function, .height = 1'955'000};
    const Dataset* current = &session.build(shape);
    // The first donor is a table whose block never came, and the others have been searched.
    const Dataset* spare = &begin({.function = function});
    for (int block = 0; block < 3; ++block) {
        ++shape.height;
        const adit_batch batch = batch_of(*current, shape.height, 70);
        session.submit(batch);
        Dataset& next = session.replace(*spare, shape, begin);
        const auto advance = [&] {
            session.expect_status(ADIT_OK, "advance", ahead.advance, session.device, next.handle);
        };
        advance();
        expect_complete(*current, batch, session.collect());
        while (!next.is_built()) {
            advance();
        }
        expect_small_table(session, next);
        spare = std::exchange(current, &next);
    }
}

void changes_todays_table(const HashFunction* function, Session& session) {
    const algorithms::Row& row = row_of(function);
    const algorithms::Blockchain& chain = row.chains.at(0);
    const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
    Shape shape = shape_of(
        algorithms::epoch_of_block(row.epochs, chain.block_on(std::max(today, chain.known_date))).value(),
        function);
    const Dataset& first = session.prepare_large(shape, 5s);
    session.expect_no_offset_wraps(first);
    ++shape.height;
    session.expect_no_offset_wraps(session.replace(
        first, shape, [&](const Shape& next) -> Dataset& { return session.prepare_large(next, 5s); }));
}

}  // namespace

Cases table_cases() {
    Cases cases;
    for (const HashFunction* function : algorithms::hash_functions()) {
        const auto add = [&](auto... arguments) { cases.push_back(case_for(function, arguments...)); };
        if (!function->uses_light_cache()) {
            add("{}.elements", "A table has any number of elements, and all of its pages are filled.",
                takes_any_element_count);
            add("{}.blocks", donor_rule, follows_the_blocks);
            add("{}.ahead", "The next block's table is built while batches are pending on this one.",
                builds_the_next_block_ahead);
            add("{}.new_block", "A table of today's size can take the place of the last block's.",
                changes_todays_table);
        }
    }
    return cases;
}

}  // namespace adit::check
