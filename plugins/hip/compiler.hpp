// HIP's run-time compiler, hipRTC. It serves all families but Ethash, and the cards that no embedded code
// object serves.
#pragma once

#include <string>
#include <string_view>

#include "hip/library.hpp"
#include "os/disk_cache.hpp"

namespace adit::hip {

class Compiler {
public:
    /// Loads the hipRTC of this runtime's ROCm. Throws ADIT_UNSUPPORTED if it is absent.
    explicit Compiler(const Library& runtime);

    /// Returns the code object, from the cache if it is there. The source must end in a zero byte. Throws
    /// ADIT_UNSUPPORTED, with the compiler's first error, if it does not compile.
    std::string compile(const os::DiskCache& cache, std::string_view source, const std::string& target) const;

private:
    using Program = void*;

    /// One of a program's outputs, which is fetched with two calls.
    struct Output {
        int (*size)(Program program, std::size_t* bytes);
        int (*copy)(Program program, char* bytes);

        std::string of(Program program) const;
    };

    std::string run(std::string_view source, const std::string& target) const;

    int version_;
    int (*create_)(Program* program, const char* source, const char* name, int header_count,
                   const char** headers, const char** header_names);
    int (*destroy_)(Program* program);
    int (*compile_)(Program program, int option_count, const char** options);
    const char* (*status_name_)(int status);
    Output log_;
    Output code_;
};

}  // namespace adit::hip
