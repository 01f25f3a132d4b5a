// What notifications tell. Texts may quote pools and plugins unescaped.
#pragma once

#include "base/clock.hpp"

#include <compare>
#include <string>

namespace adit::monitor {

/// What a piece of news is about. Newer news about a subject replaces older news that has not been sent.
struct Subject {
    enum class Part { rig, pool, card, hashrate, block };

    Part part = Part::rig;
    std::string name;  ///< A card's label, a group's name, or a block's number since the start.

    auto operator<=>(const Subject&) const = default;
};

/// How a subject is doing at one moment.
struct Finding {
    enum class Health {
        well,
        in_trouble,
        unknown,  ///< It is paused or on its way to mining, which neither starts nor ends trouble.
    };

    Subject subject;
    Health health = Health::unknown;
    std::string text;  ///< A sentence without its full stop. It is empty if the health is unknown.
    std::string kind;  ///< A word for the trouble, which stays the same while the text's figures change.
};

struct Event {
    enum class Type { trouble, ended, block, exit, test };

    Type type = Type::test;
    Subject subject;
    std::string text;  ///< Sentences, of which the last has no full stop.
    Time time;
};

}  // namespace adit::monitor
