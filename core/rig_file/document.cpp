#include "rig_file/document.hpp"

#include "rig_file/settings.hpp"
#include "rig_file/text.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <cerrno>
#include <fstream>
#include <map>
#include <sstream>
#include <system_error>

namespace adit::rig_file {
namespace {

using Kind = Node::Kind;

const std::string size_limit = std::to_string(max_file_bytes / 1024) + " KiB";

/// Names what a web page or word processor slipped into the text. In a wallet it would go unseen.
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

/// Builds the tree from the parser's events, so that a limit ends the parse as soon as it is passed.
class TreeBuilder : public YAML::EventHandler {
public:
    explicit TreeBuilder(const std::filesystem::path& path) : path_(path) {}

    Node take_root() { return std::move(root_); }

    void OnDocumentStart(const YAML::Mark& mark) override {
        // A "---" at the end begins an empty second document, which is harmless.
        if (++documents_ > 2) {
            fail_on_later_document(mark.line + 1);
        }
    }
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        add(counted(Kind::nothing, mark), anchor);
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override {
        const bool quoted = tag == "!";
        if (!quoted && tag != "?" && tag != "tag:yaml.org,2002:str") {
            fail(mark.line + 1, "a value that begins with ! needs quotes");
        }
        if (const std::string problem = pasted_character_in(value); !problem.empty()) {
            fail(mark.line + 1, problem);
        }
        add(counted(Kind::text, mark, value), anchor);
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto found = anchors_.find(anchor);
        if (found == anchors_.end()) {
            fail(mark.line + 1, "an alias stands inside its own anchor");
        }
        count(found->second, open_.size(), mark.line + 1);
        Node copy = found->second;
        copy.line = mark.line + 1;
        add(std::move(copy), YAML::NullAnchor);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        open_.push_back({counted(Kind::list, mark), anchor});
    }
    void OnSequenceEnd() override { close(); }

    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        open_.push_back({counted(Kind::map, mark), anchor});
    }
    void OnMapEnd() override {
        merge(open_.back());
        close();
    }

private:
    struct OpenNode {
        Node node;
        YAML::anchor_t anchor = YAML::NullAnchor;
        std::optional<Node> key;               ///< waiting for its value
        std::map<std::string, int> key_lines;  ///< by key in lower case
        Node merged;                           ///< the value of "<<"
    };

    [[noreturn]] void fail(int line, const std::string& problem) const {
        throw Error(origin_of(path_, line) + ": " + problem);
    }

    [[noreturn]] void fail_on_later_document(int line) const {
        fail(line, "a rig file is one YAML document, but more follows its end");
    }

    void count(const Node& node, std::size_t depth, int line) {
        if (depth > max_nesting) {
            fail(line, "nested more than " + std::to_string(max_nesting) + " levels deep");
        }
        nodes_ += node.key.empty() ? 1 : 2;
        if (nodes_ > max_nodes) {
            fail(line, "more than " + std::to_string(max_nodes) + " keys and values, with aliases expanded");
        }
        bytes_ += node.key.size() + node.text.size();
        if (bytes_ > max_file_bytes) {
            fail(line, "larger than " + size_limit + ", with aliases expanded");
        }
        for (const Node& child : node.children) {
            count(child, depth + 1, line);
        }
    }

    Node counted(Kind kind, const YAML::Mark& mark, const std::string& text = {}) {
        Node node{.kind = kind, .line = mark.line + 1, .text = text};
        count(node, open_.size(), node.line);
        return node;
    }

    void close() {
        OpenNode closed = std::move(open_.back());
        open_.pop_back();
        add(std::move(closed.node), closed.anchor);
    }

    void add(Node node, YAML::anchor_t anchor) {
        if (anchor != YAML::NullAnchor) {
            anchors_[anchor] = node;
        }
        if (open_.empty()) {
            set_root(std::move(node));
        } else if (OpenNode& parent = open_.back(); parent.node.kind == Kind::list) {
            parent.node.children.push_back(std::move(node));
        } else if (parent.key) {
            add_entry(parent, std::move(node));
        } else if (node.kind == Kind::text) {
            parent.key = std::move(node);
        } else {
            fail(node.line, "expected a key here");
        }
    }

    void set_root(Node node) {
        if (root_.kind == Kind::nothing) {
            root_ = std::move(node);
        } else if (node.kind != Kind::nothing) {
            fail_on_later_document(node.line);
        }
    }

    void add_entry(OpenNode& map, Node value) const {
        value.key = trimmed(map.key->text);
        value.line = map.key->line;
        map.key.reset();
        // In {password: a,b} the rest of the password looks like a key, so it must not be named.
        const auto& earlier = map.node.children;
        if (value.kind == Kind::nothing && !earlier.empty() && earlier.back().line == value.line) {
            fail(value.line, "expected key: value after a comma; a value with a comma needs quotes here");
        }
        const auto [first, is_new] = map.key_lines.emplace(lower_case(value.key), value.line);
        if (!is_new) {
            fail(value.line, "key " + quoted_word(value.key) + " is given twice, first on line " +
                                 std::to_string(first->second));
        }
        if (value.key == "<<") {
            map.merged = std::move(value);
        } else {
            map.node.children.push_back(std::move(value));
        }
    }

    /// A map's own keys win over merged ones, and earlier merged maps over later ones.
    void merge(OpenNode& map) const {
        if (map.merged.key.empty()) {
            return;
        }
        for (const Node& source :
             map.merged.kind == Kind::list ? map.merged.children : std::vector{map.merged}) {
            if (source.kind != Kind::map) {
                fail(map.merged.line, "<< takes the alias of a map, or a list of them");
            }
            for (const Node& entry : source.children) {
                if (map.key_lines.emplace(lower_case(entry.key), entry.line).second) {
                    map.node.children.push_back(entry);
                }
            }
        }
    }

    const std::filesystem::path& path_;
    Node root_;
    std::vector<OpenNode> open_;
    std::map<YAML::anchor_t, Node> anchors_;
    int documents_ = 0;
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
        throw Error(path.string() + ": larger than " + size_limit + ", the limit for a rig file");
    }
    return text;
}

/// yaml-cpp does not take a lone CR as a line end, and overlooks an unclosed quote if a line end is the last
/// thing in the file. UTF-16, which has zero bytes, is left alone: its line ends are not single bytes.
std::string with_plain_line_ends(std::string text) {
    if (text.find('\0') == std::string::npos) {
        text.erase(text.find_last_not_of(" \t\r\n") + 1);
        for (auto at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
            text[at] = text[at + 1] == '\n' ? '\r' : '\n';
        }
    }
    return text;
}

/// The parser's words say where it stopped; the line often shows why.
std::string explain(const YAML::Exception& error, const std::string& line) {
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
    // A wrong space makes the parser stumble only on a later line.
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

Node read_document(const std::filesystem::path& path) {
    const std::string text = with_plain_line_ends(read_file(path));
    std::istringstream stream(text);
    TreeBuilder builder(path);
    try {
        YAML::Parser parser(stream);
        while (parser.HandleNextDocument(builder)) {
        }
    } catch (const YAML::Exception& error) {
        throw syntax_error(path, text, error);
    }
    return builder.take_root();
}

std::string origin_of(const std::filesystem::path& path, int line) {
    return path.string() + ":" + std::to_string(line);
}

}  // namespace adit::rig_file
