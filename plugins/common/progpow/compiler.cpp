#include "common/progpow/compiler.hpp"

#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <iterator>
#include <memory>
#include <sstream>
#include <utility>

namespace adit::gpu::progpow {
namespace {

// These are kernels/kawpow.h's ADIT_REGISTERS and its default ADIT_PROGPOW_TAG.
constexpr unsigned kernel_registers = 32;
constexpr std::string_view kernel_tag = "rAVENCOINKAWPOW";
static_assert(Parameters::max_registers <= kernel_registers && Parameters::tag_length == kernel_tag.size());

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
    {"$d = $d * 33 + v;", "$d = ($d ^ v) * 33;", "$d = rotate_left32($d, $n) ^ v;"}};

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

// The wide kernel's table has 32 bytes a word. A dot product of the selector's low half finds the place
// without a logic instruction, whose unit is the busiest.
constexpr Spelling wide_spelling = [] {
    Spelling spelling = ptx_spelling;
    spelling.sources[static_cast<unsigned>(Source::table)] =
        "shl.b32 v, $a, 4; dp2a.lo.u32.u32 v, v, $s / 16, $t; ld.shared.u32 v, [v];";
    return spelling;
}();

const Spelling& spelling_for(std::string_view skeleton) {
    const auto targets = [&](const std::string& name) {
        return skeleton.find("\n.target " + name) != std::string_view::npos;
    };
    return targets("sm_30") ? first_kepler_spelling : targets("sm_90a") ? wide_spelling : ptx_spelling;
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

constexpr std::string_view steps_marker = "ADIT_KAWPOW_STEPS";
constexpr std::string_view merges_marker = "ADIT_KAWPOW_MERGES";

// Puts the operations in place of each statement that consists of the marker and the operands' names.
std::string splice(std::string_view skeleton, std::string_view marker,
                   const std::vector<Operation>& operations) {
    const Spelling& spelling = spelling_for(skeleton);
    std::string ptx;
    for (std::size_t start = skeleton.find(marker); start != std::string_view::npos;
         start = skeleton.find(marker)) {
        ptx += skeleton.substr(0, start);
        skeleton.remove_prefix(start + marker.size());
        const std::size_t end = skeleton.find(';');
        std::istringstream operands{std::string(skeleton.substr(0, end))};
        const Names names(std::istream_iterator<std::string>(operands), {});
        ptx += "{\n .reg .b32 u, v;\n" + print(operations, spelling, names, "\n") + "}";
        skeleton.remove_prefix(end + 1);
    }
    return ptx.append(skeleton);
}

}  // namespace

bool fits_kernel_defaults(const Parameters& parameters) {
    return parameters.registers == kernel_registers && parameters.tag == kernel_tag;
}

std::string complete_source(std::string_view kernel_source, const Program& program) {
    Names names;
    for (unsigned i = 0; i < kernel_registers; ++i) {
        names.push_back("x[" + std::to_string(i) + "]");
    }
    names.insert(names.end(), {"words.x", "words.y", "words.z", "words.w", "table"});
    const auto define = [&](std::string_view marker, const std::vector<Operation>& operations) {
        return "#define " + std::string(marker) + print(operations, c_spelling, names, " \\\n") + '\n';
    };
    std::string source = "#define ADIT_PROGPOW_REGISTERS " + std::to_string(program.parameters.registers) +
                         "\n#define ADIT_PROGPOW_TAG ";
    for (const unsigned char character : program.parameters.tag) {
        source += std::to_string(character) + ',';
    }
    return source + '\n' + define(steps_marker, program.steps) +
           define(merges_marker, program.dataset_merges).append(kernel_source);
}

std::string complete_ptx(std::string_view skeleton, const Program& program) {
    std::string ptx =
        splice(splice(skeleton, steps_marker, program.steps), merges_marker, program.dataset_merges);
    const auto set_parameter = [&](const std::string& name, unsigned value) {
        boost::replace_all(ptx, "ADIT_PROGPOW_" + name + ';', std::to_string(value) + ';');
    };
    set_parameter("REGISTERS", program.parameters.registers);
    for (std::size_t i = 0; i < program.parameters.tag.size(); ++i) {
        set_parameter("TAG_" + std::to_string(i), static_cast<unsigned char>(program.parameters.tag[i]));
    }
    return ptx;
}

Loader driver_loader(const DriverApi& api, std::string binary, u32 block_threads) {
    return [&api, block_threads, image = std::make_shared<const std::string>(std::move(binary))] {
        void* module = nullptr;
        api.check(api.module_load(&module, image->c_str()), "load a KawPow program", ADIT_UNSUPPORTED);
        // ROCm does not copy an image, and may read it as long as the module lasts.
        const auto unload = [&api, image](void* unused) { api.module_unload(unused); };
        SearchKernels kernels{.block_threads = block_threads, .owner = std::shared_ptr<void>(module, unload)};
        const auto find = [&](Kernel& kernel, const char* name) {
            api.check(api.module_function(&kernel, module, entry_point(name).c_str()), "load a KawPow kernel",
                      ADIT_UNSUPPORTED);
        };
        find(kernels.whole, "kawpow_search");
        find(kernels.split, "kawpow_search_split");
        return kernels;
    };
}

Compiler first_that_works(const adit_host& host, std::vector<NamedCompiler> compilers) {
    return [&host, compilers = std::move(compilers)](const Program& program) mutable {
        for (;; compilers.erase(compilers.begin())) {
            try {
                return compilers.front().compile(program);
            } catch (const sdk::Error& error) {
                if (error.status() != ADIT_UNSUPPORTED || compilers.size() == 1) {
                    throw;
                }
                sdk::log(host, ADIT_LOG_INFO,
                         "KawPow does without " + compilers.front().name + ": " + error.what());
            }
        }
    };
}

}  // namespace adit::gpu::progpow
