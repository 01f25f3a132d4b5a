#include "rig_file/document.hpp"

#include "base/text.hpp"
#include "rig_file/field.hpp"
#include "rig_file/settings.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <map>
#include <optional>
#include <sstream>
#include <system_error>

namespace adit::rig_file {
namespace {

using YAML::anchor_t;
using YAML::Mark;

constexpr const char* second_document = "a rig file is one YAML document, but more follows its end";
const std::string too_deep = fmt::format("nested more than {} levels deep", max_nesting);

/// A mistake at a known line. read_document() adds the file's name.
struct Mistake : std::runtime_error {
    Mistake(const Mark& where, const std::string& problem) : std::runtime_error(problem), mark(where) {}

    Mark mark;
};

/// Returns a message if the text has a character that a web page or word processor put in. In a wallet, such
/// a character would go unseen.
std::string pasted_character_in(std::string_view text) {
    for (const std::string_view space : {"\u00a0", "\u202f", "\u200b", "\ufeff"}) {
        if (text.find(space) != std::string_view::npos) {
            return "there is a non-breaking or invisible space here: type the line again";
        }
    }
    for (const std::string_view quote : {"\u201c", "\u201e", "\u2018"}) {
        if (text.starts_with(quote)) {
            return "there are curly quotes here: use straight ones";
        }
    }
    return {};
}

/// Checks the text before a tree is built from it. YAML::LoadAll() cannot go first, because a stray comma
/// makes it read empty documents until memory runs out.
class TextChecker : public YAML::EventHandler {
public:
    void OnDocumentStart(const Mark& mark) override {
        // A "---" at the end begins an empty second document, which is harmless.
        if (++documents_ > 2) {
            throw Mistake(mark, second_document);
        }
    }

    void OnScalar(const Mark& mark, const std::string& tag, anchor_t, const std::string& value) override {
        // yaml-cpp gives a quoted value the tag "!", and a plain one "?".
        if (tag != "!" && tag != "?" && tag != "tag:yaml.org,2002:str") {
            throw Mistake(mark, "a value that begins with ! needs quotes");
        }
        if (const std::string problem = pasted_character_in(value); !problem.empty()) {
            throw Mistake(mark, problem);
        }
    }

    void OnDocumentEnd() override {}
    void OnNull(const Mark&, anchor_t) override {}
    void OnAlias(const Mark&, anchor_t) override {}
    void OnSequenceStart(const Mark&, const std::string&, anchor_t, YAML::EmitterStyle::value) override {}
    void OnSequenceEnd() override {}
    void OnMapStart(const Mark&, const std::string&, anchor_t, YAML::EmitterStyle::value) override {}
    void OnMapEnd() override {}

private:
    int documents_ = 0;
};

std::optional<YAML::Node> value_at(const YAML::Node& map, std::string_view key) {
    for (const auto& entry : map) {
        if (equals_ignoring_case(trimmed(entry.first.Scalar()), trimmed(key))) {
            return entry.second;
        }
    }
    return std::nullopt;
}

/// Gives a section such as `log` the merged keys that it lacks, so that setting one does not drop the others.
void fill_section(const YAML::Node& root, std::string_view name, const YAML::Node& merged) {
    YAML::Node section = value_at(root, name).value();
    if (!merged.IsMap() || !(section.IsMap() || section.IsNull())) {
        return;
    }
    for (const auto& entry : merged) {
        if (!value_at(section, entry.first.Scalar())) {
            section.force_insert(entry.first, entry.second);
        }
    }
}

/// Does what yaml-cpp leaves undone: it refuses a key that is given twice, and applies the merge key "<<". A
/// map's own keys win over merged ones, and earlier merged maps win over later ones.
void check_keys_and_merge(YAML::Node map, bool is_root) {
    std::map<std::string, int> lines_by_key;
    int previous_line = -1;
    for (const auto& entry : map) {
        const Mark mark = entry.first.Mark();
        if (!entry.first.IsScalar()) {
            throw Mistake(mark, "expected a key here");
        }
        // In {password: a,b} the rest of the password looks like a key, so the message must not name it.
        if (entry.second.IsNull() && mark.line == previous_line) {
            throw Mistake(mark, "expected key: value after a comma; a value with a comma needs quotes here");
        }
        const std::string_view key = trimmed(entry.first.Scalar());
        if (const auto [first, is_new] = lines_by_key.emplace(lower_case(key), mark.line + 1); !is_new) {
            throw Mistake(mark, fmt::format("key {} is given twice, first on line {}", quoted_word(key),
                                            first->second));
        }
        previous_line = key == "<<" ? previous_line : mark.line;
    }
    const auto merge = std::find_if(map.begin(), map.end(),
                                    [](const auto& entry) { return trimmed(entry.first.Scalar()) == "<<"; });
    if (merge == map.end()) {
        return;
    }
    const auto [key, value] = std::pair<YAML::Node, YAML::Node>(*merge);
    map.remove(key);
    for (const YAML::Node& source :
         value.IsSequence() ? value.as<std::vector<YAML::Node>>() : std::vector<YAML::Node>(1, value)) {
        if (!source.IsMap()) {
            throw Mistake(key.Mark(), "<< takes the alias of a map, or a list of them");
        }
        for (const auto& entry : source) {
            if (lines_by_key.emplace(lower_case(trimmed(entry.first.Scalar())), 0).second) {
                map.force_insert(entry.first, entry.second);
            } else if (is_root) {
                fill_section(map, entry.first.Scalar(), entry.second);
            }
        }
    }
}

/// Walks a tree in the file's order, enforces the limits and prepares each map. An alias shares its anchor's
/// node, so it is walked and counted again.
class TreeChecker {
public:
    void check(const YAML::Node& node) {
        count(node);
        parents_.push_back(node);
        for (const auto& child : node) {
            if (node.IsMap()) {
                check(child.first);
                check(child.second);
            } else {
                check(child);
            }
        }
        parents_.pop_back();
        if (node.IsMap()) {
            check_keys_and_merge(node, parents_.empty());
        }
    }

private:
    void count(const YAML::Node& node) {
        if (!node.IsNull() && node.Mark().line > furthest_.line) {
            furthest_ = node.Mark();
        }
        if (std::ranges::any_of(parents_, [&](const YAML::Node& parent) { return parent.is(node); })) {
            throw Mistake(furthest_, "an alias stands inside its own anchor");
        }
        if (parents_.size() > max_nesting) {
            throw Mistake(furthest_, too_deep);
        }
        if (++nodes_ > max_nodes) {
            throw Mistake(furthest_,
                          fmt::format("more than {} keys and values, with aliases expanded", max_nodes));
        }
        bytes_ += node.Scalar().size();
        if (bytes_ > max_file_bytes) {
            throw Mistake(furthest_,
                          fmt::format("larger than {} KiB, with aliases expanded", max_file_bytes / 1024));
        }
    }

    std::vector<YAML::Node> parents_;
    Mark
        furthest_;  ///< How far the walk has come. An alias has no mark of its own, so this stands in for it.
    std::size_t nodes_ = 0;
    std::size_t bytes_ = 0;
};

std::string read_file(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    std::string text(max_file_bytes + 1, '\0');
    file.read(text.data(), static_cast<std::streamsize>(text.size()));
    if (!file.is_open() || file.bad()) {
        throw Error(path.string() + ": cannot be read: " + std::generic_category().message(errno));
    }
    text.resize(static_cast<std::size_t>(file.gcount()));
    if (text.size() > max_file_bytes) {
        throw Error(fmt::format("{}: larger than {} KiB, the limit for a rig file", path.string(),
                                max_file_bytes / 1024));
    }
    return text;
}

/// yaml-cpp decodes the file itself, but version 0.7 takes no lone CR as a line end, and overlooks an
/// unclosed quote in a file that ends with a line end. It has no hook between decoding and parsing, so this
/// mends the bytes. That would damage UTF-16, in which 0x0d can be half of a letter, so text with zero bytes
/// is left alone.
std::string with_plain_line_ends(std::string text) {
    if (text.find('\0') == std::string::npos) {
        text.erase(text.find_last_not_of(" \t\r\n") + 1);
        boost::replace_all(text, "\r\n", "\n");
        std::ranges::replace(text, '\r', '\n');
    }
    return text;
}

/// The parser says only where it stopped. This looks at that line for the likely cause.
std::string explain(const YAML::Exception& error, const std::string& line) {
    // This is what yaml-cpp says at its own limit of 500 levels.
    if (error.msg == YAML::ErrorMsg::BAD_FILE) {
        return too_deep;
    }
    if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR) {
        return "a quote on or before this line is never closed";
    }
    if (line.find('\t') < line.find_first_not_of(" \t")) {
        return "this line is indented with a tab: YAML takes only spaces";
    }
    if (line.find("${") != std::string::npos && error.msg.find("flow") != std::string::npos) {
        return "inside { } or [ ], a value with ${NAME} needs quotes";
    }
    if (line.starts_with("```")) {
        return "``` belongs to the page that this was copied from: delete the line";
    }
    // What follows a colon quotes the file, and could be part of a password.
    return "not valid YAML (" + error.msg.substr(0, error.msg.find(':')) +
           "): check the indentation and the space after each colon, and quote values that begin with a "
           "symbol";
}

Error syntax_error(const std::filesystem::path& path, const std::string& text, const YAML::Exception& error) {
    const int last = std::max(error.mark.line, 0) + 1;
    std::istringstream lines(text);
    std::string line;
    // A pasted space makes the parser fail only on a later line, so the earlier ones are searched too.
    for (int number = 1; number <= last && std::getline(lines, line); ++number) {
        const std::size_t start = number == 1 && line.starts_with("\ufeff") ? 3 : 0;
        if (const auto problem = pasted_character_in(line.substr(0, line.find('#')).substr(start));
            !problem.empty()) {
            return Error(origin_of(path, number) + ": " + problem);
        }
    }
    return Error(origin_of(path, last) + ": " + explain(error, line));
}

}  // namespace

YAML::Node read_document(const std::filesystem::path& path) {
    const std::string text = with_plain_line_ends(read_file(path));
    try {
        std::istringstream stream(text);
        YAML::Parser parser(stream);
        for (TextChecker checker; parser.HandleNextDocument(checker);) {
        }
        const std::vector<YAML::Node> documents = YAML::LoadAll(text);
        const auto root = std::ranges::find_if_not(documents, &YAML::Node::IsNull);
        if (root == documents.end()) {
            throw Error(path.string() + ": holds no settings");
        }
        TreeChecker().check(*root);
        if (!documents.back().IsNull() && !documents.back().is(*root)) {
            throw Mistake(documents.back().Mark(), second_document);
        }
        return *root;
    } catch (const Mistake& mistake) {
        throw Error(origin_of(path, mistake.mark.line + 1) + ": " + mistake.what());
    } catch (const YAML::Exception& error) {
        throw syntax_error(path, text, error);
    }
}

}  // namespace adit::rig_file
