#include "common/progpow/compiler.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <iterator>
#include <span>
#include <sstream>
#include <utility>

namespace adit::gpu::progpow {
namespace {

// This is kernels/progpow.h's ADIT_REGISTERS.
constexpr unsigned kernel_registers = 32;
static_assert(Parameters::max_registers <= kernel_registers);

// How a language spells each Source and each Merge. $a, $b and $d stand for an operation's registers, $w for
// its dataset word, $n for its places, $t for the table and $s for the bytes from one word of that to the
// next.
struct Spelling {
    std::array<std::string_view, 13> sources;
    std::array<std::string_view, 3> merges;
};

constexpr Spelling c_spelling{
    {"v = $a + $b;", "v = $a * $b;", "v = multiply_high($a, $b);", "v = $a < $b ? $a : $b;",
     "v = rotate_left32($a, $b);", "v = rotate_right32($a, $b);", "v = $a & $b;", "v = $a | $b;",
     "v = $a ^ $b;", "v = leading_zeros($a) + leading_zeros($b);", "v = one_bits($a) + one_bits($b);",
     "v = table_word($t, $a);", "v = $w;"},
    {"$d = times_33($d) + v;", "$d = times_33($d ^ v);", "$d = rotate_left32($d, $n) ^ v;"}};

// A word's leading zeros are 31 less its bfind. The assembler joins the two subtractions, unlike those in
// clz.
constexpr Spelling ptx_spelling{
    {"add.u32 v, $a, $b;", "mul.lo.u32 v, $a, $b;", "mul.hi.u32 v, $a, $b;", "min.u32 v, $a, $b;",
     "shf.l.wrap.b32 v, $a, $a, $b;", "shf.r.wrap.b32 v, $a, $a, $b;", "and.b32 v, $a, $b;",
     "or.b32 v, $a, $b;", "xor.b32 v, $a, $b;",
     "bfind.u32 v, $a; bfind.u32 u, $b; sub.u32 v, 62, v; sub.u32 v, v, u;",
     "popc.b32 v, $a; popc.b32 u, $b; add.u32 v, v, u;",
     "and.b32 v, $a, 4095; mad.lo.u32 v, v, $s, $t; ld.shared.u32 v, [v];", "mov.b32 v, $w;"},
    {"mad.lo.u32 $d, $d, 33, v;", "xor.b32 v, $d, v; mul.lo.u32 $d, v, 33;",
     "shf.l.wrap.b32 u, $d, $d, $n; xor.b32 $d, u, v;"}};

// sm_30 has no funnel shift. In PTX a shift by 32 gives zero.
constexpr Spelling first_kepler_spelling = [] {
    Spelling spelling = ptx_spelling;
    spelling.sources[static_cast<unsigned>(Source::rotate_left)] =
        "and.b32 u, $b, 31; shl.b32 v, $a, u; sub.u32 u, 32, u; shr.u32 u, $a, u; or.b32 v, v, u;";
    spelling.sources[static_cast<unsigned>(Source::rotate_right)] =
        "and.b32 u, $b, 31; shr.u32 v, $a, u; sub.u32 u, 32, u; shl.b32 u, $a, u; or.b32 v, v, u;";
    spelling.merges[static_cast<unsigned>(Merge::rotate_xor)] =
        "shl.b32 u, $d, $n; xor.b32 v, v, u; shr.u32 u, $d, 32 - $n; xor.b32 $d, u, v;";
    return spelling;
}();

Spelling spelling_for(std::string_view skeleton, u32 table_copies) {
    constexpr std::string_view directive = "\n.target sm_";
    const int capability =
        std::stoi(std::string(skeleton.substr(skeleton.find(directive) + directive.size(), 4)));
    Spelling spelling = capability == 30 ? first_kepler_spelling : ptx_spelling;
    // Before Volta, a multiplication takes two or three instructions.
    if (capability < 70) {
        spelling.merges[static_cast<unsigned>(Merge::xor_multiply)] =
            "xor.b32 v, $d, v; shl.b32 u, v, 5; add.u32 $d, u, v;";
    }
    // kernels/progpow.h says what these lookups gain.
    std::string_view& lookup = spelling.sources[static_cast<unsigned>(Source::table)];
    if (capability >= 61 && table_copies > 2) {
        lookup = "shl.b32 v, $a, 4; dp2a.lo.u32.u32 v, v, $s / 16, $t; ld.shared.u32 v, [v];";
    } else if (capability >= 61 && table_copies == 2) {
        lookup = "shl.b32 v, $a, 4; dp4a.u32.u32 v, v, 0x880, $t; ld.shared.u32 v, [v];";
    } else if (capability >= 70) {
        lookup = "lop3.b32 v, $a, 4095, 0, 0xc0; mad.lo.u32 v, v, $s, $t; ld.shared.u32 v, [v];";
    }
    return spelling;
}

// The kernel's names for a lane's registers, then its four dataset words, then $t and $s.
using Names = std::vector<std::string>;
constexpr unsigned table_name = kernel_registers + 4;

std::string fill_in(char placeholder, const Operation& operation, const Names& names) {
    switch (placeholder) {
        case 'a':
            return names.at(operation.a);
        case 'b':
            return names.at(operation.b);
        case 'd':
            return names.at(operation.target);
        case 'w':
            return names.at(kernel_registers + operation.a);
        case 't':
            return names.at(table_name);
        case 's':
            return names.at(table_name + 1);
        default:
            return std::to_string(operation.places);
    }
}

std::string print(const std::vector<Operation>& operations, const Spelling& spelling, const Names& names,
                  std::string_view line_end) {
    std::string text;
    for (const Operation& operation : operations) {
        for (const std::string_view pattern : {spelling.sources.at(static_cast<unsigned>(operation.source)),
                                               spelling.merges.at(static_cast<unsigned>(operation.merge))}) {
            text += ' ';
            for (std::size_t i = 0; i < pattern.size(); ++i) {
                text +=
                    pattern[i] == '$' ? fill_in(pattern[++i], operation, names) : std::string(1, pattern[i]);
            }
        }
        text += line_end;
    }
    return text;
}

constexpr std::string_view steps_marker = "ADIT_PROGPOW_STEPS";
constexpr std::string_view merges_marker = "ADIT_PROGPOW_MERGES";

// Puts the operations in place of each statement that consists of the marker and the operands' names.
std::string splice(std::string_view skeleton, std::string_view marker,
                   const std::vector<Operation>& operations, u32 table_copies) {
    const Spelling spelling = spelling_for(skeleton, table_copies);
    std::string ptx;
    for (std::size_t start = skeleton.find(marker); start != std::string_view::npos;
         start = skeleton.find(marker)) {
        ptx += skeleton.substr(0, start);
        skeleton.remove_prefix(start + marker.size());
        const std::size_t end = skeleton.find(';');
        std::istringstream operands{std::string(skeleton.substr(0, end))};
        Names names(std::istream_iterator<std::string>(operands), {});
        names.push_back(std::to_string(sizeof(u32) * table_copies));
        ptx += "{\n .reg .b32 u, v;\n" + print(operations, spelling, names, "\n") + "}";
        skeleton.remove_prefix(end + 1);
    }
    return ptx.append(skeleton);
}

// What a variant puts into its opening and its closing Keccak state, from word 10 and from word 16 on.
struct Padding {
    std::array<u32, 15> opening{};
    std::array<u32, 9> closing{};
};

Padding padding_of(const Parameters& parameters) {
    Padding padding;
    if (parameters.keccak == algorithms::KeccakForm::tagged) {
        std::copy_n(parameters.tag.begin(), padding.opening.size(), padding.opening.begin());
        std::copy_n(parameters.tag.begin(), padding.closing.size(), padding.closing.begin());
    } else if (parameters.keccak == algorithms::KeccakForm::padded) {
        padding.opening[0] = padding.closing[1] = 1;
        padding.opening[8] = padding.closing[8] = 0x80008081;
    }
    return padding;
}

// Each becomes the macro ADIT_PROGPOW_NAME.
std::vector<std::pair<std::string, unsigned>> constants_of(const Program& program, const KernelForm& form) {
    const Parameters& parameters = program.parameters;
    std::vector<std::pair<std::string, unsigned>> constants{
        {"REGISTERS", parameters.registers},
        {"ROUNDS", parameters.rounds},
        {"BARE", parameters.keccak == algorithms::KeccakForm::bare},
        {"THREADS", form.shape.block_threads},
        {"COPIES", form.shape.table_copies},
        {"LANES", form.shape.lanes},
        {"PARKS_SEEDS", form.shape.parks_seeds},
        {"SPLIT", form.is_split},
        {"ON_MISSING", form.on_missing}};
    const auto add_words = [&](const std::string& name, std::span<const u32> words) {
        for (std::size_t i = 0; i < words.size(); ++i) {
            constants.emplace_back(name + std::to_string(i), words[i]);
        }
    };
    const Padding padding = padding_of(parameters);
    add_words("OPENING_", padding.opening);
    add_words("CLOSING_", padding.closing);
    return constants;
}

}  // namespace

std::string complete_source(std::string_view kernel_source, const Program& program, const KernelForm& form) {
    Names names;
    for (unsigned i = 0; i < kernel_registers; ++i) {
        names.push_back("x[" + std::to_string(i) + "]");
    }
    names.insert(names.end(), {"words.x", "words.y", "words.z", "words.w", "table"});
    const auto define = [&](std::string_view marker, const std::vector<Operation>& operations) {
        return "#define " + std::string(marker) + print(operations, c_spelling, names, " \\\n") + '\n';
    };
    std::string source;
    for (const auto& [name, value] : constants_of(program, form)) {
        source += "#define ADIT_PROGPOW_" + name + ' ' + std::to_string(value) + '\n';
    }
    return source + define(steps_marker, program.steps) +
           define(merges_marker, program.dataset_merges).append(kernel_source);
}

std::string complete_ptx(std::string_view skeleton, const Program& program, const KernelForm& form) {
    const Shape& shape = form.shape;
    std::string ptx = splice(splice(skeleton, steps_marker, program.steps, shape.table_copies), merges_marker,
                             program.dataset_merges, shape.table_copies);
    for (const auto& [name, value] : constants_of(program, form)) {
        boost::replace_all(ptx, "ADIT_PROGPOW_" + name + ';', std::to_string(value) + ';');
    }
    // This asks for Pascal's scheduling; kernels/platform/ptx.h says why.
    boost::replace_first(ptx, ".target sm_70", ".target sm_61");
    boost::replace_first(ptx, ".maxntid " + std::to_string(ADIT_PROGPOW_MOST_THREADS),
                         ".minnctapersm " + std::to_string(shape.blocks) + "\n.maxntid " +
                             std::to_string(shape.block_threads));
    return ptx;
}

}  // namespace adit::gpu::progpow
