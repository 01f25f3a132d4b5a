# shellcheck shell=bash
# Sets a machine up and builds Adit. Source it from the top of the checkout.

. scripts/lib/packages.sh

# Adit refuses plugins that anyone can write, which some containers' umask would allow.
umask o-w

# Debian 12's default Boost has no Boost.JSON.
boost_package() {
    grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release && echo libboost1.81-dev || echo libboost-dev
}

install_build_packages() {
    install_packages g++ cmake ninja-build "$(boost_package)" libssl-dev libyaml-cpp-dev libspdlog-dev libcli11-dev \
        ca-certificates clang-19 lld-19 opencl-c-headers ocl-icd-libopencl1 "$@"
    install_old_card_assembler
}

install_test_packages() {
    install_build_packages libgtest-dev libgmock-dev librapidcheck-dev llvm-19 pocl-opencl-icd \
        libamdhip64-dev python3-jsonschema curl jq tmux "$@"
    # Not every release has these, and their tests then report a skip.
    local package
    for package in oclgrind rocm-device-libs; do
        if apt-cache show "$package" &>/dev/null; then
            install_packages "$package"
        fi
    done
}

install_lint_packages() {
    install_test_packages git clang-format-19 clang-tidy-22 shellcheck
}

# install_node_modules FOLDER
install_node_modules() {
    # Debian's npm conflicts with a Node.js from elsewhere, which has its own.
    command -v npm >/dev/null || install_packages npm
    (cd "$1" && npm ci --loglevel error --ignore-scripts --no-audit --no-fund)
}

# CUDA 13 assembles nothing older than sm_75. Without this, the driver compiles those cards' kernels from PTX.
# The tests also hold Adit's NVML declarations against the header that comes with it.
install_old_card_assembler() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/adit/ptxas-12
    if [[ ! -x $prefix/bin/ptxas || -z $(find "$prefix" -name nvml.h) ]] && command -v micromamba >/dev/null; then
        echo "Installing: cuda-nvcc-tools and cuda-nvml-dev 12.9 from conda-forge, in $prefix" >&2
        micromamba create -q -y -p "$prefix" -c conda-forge cuda-nvcc-tools=12.9 cuda-nvml-dev=12.9 >&2
    fi
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
    # The variable is only a default, so a folder that was configured by hand keeps its generator.
    CMAKE_GENERATOR=Ninja cmake -B "$@"
}

# build_targets FOLDER TARGET...
build_targets() {
    cmake --build "$1" --parallel "$(nproc)" --target "${@:2}"
}

# build FOLDER [CMAKE_OPTION...]
build() {
    configure "$@"
    build_targets "$1" all
}

# configure_sanitized FOLDER SANITIZERS [CMAKE_OPTION...]
# Little but the hashing code is optimised, since these builds spend most of their time compiling.
configure_sanitized() {
    configure "$1" -DCMAKE_BUILD_TYPE=None -DADIT_GPU_PLUGINS=OFF -DADIT_SANITIZE="$2" "${@:3}"
}

# The fuzzers need Clang, and the tests under ASan and UBSan share their build.
# Clang finds deprecated calls inside GCC 12's own std::stable_sort. The release build reports ours.
configure_clang_asan() {
    install_test_packages libclang-rt-19-dev
    configure_sanitized build-clang-asan address,undefined -DADIT_FUZZ=ON \
        -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld \
        -DCMAKE_CXX_FLAGS="-D_GLIBCXX_ASSERTIONS -Wno-deprecated-declarations"
}

# run_tests FOLDER [CTEST_OPTION...]
run_tests() {
    ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"
}
