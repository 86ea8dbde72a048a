# shellcheck shell=bash
# What the scripts share. They source this, which also takes them to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Installs those of the named Debian or Ubuntu packages that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt-get. Make sure that it has the likes of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}"
}

# Those that a build needs, and any others that are named.
install_build_packages() {
    install_packages gcc libc6-dev cmake ninja-build pkg-config libltdl-dev libmd-dev \
        libjansson-dev libxxhash-dev libprotobuf-c-dev protobuf-c-compiler "$@"
}

# configure_in FOLDER [CMAKE OPTION]...
configure_in() {
    # A folder that is already configured keeps its generator.
    CMAKE_GENERATOR=Ninja cmake --log-level=WARNING -B "$@"
}

# build_configured FOLDER [BUILD OPTION]...
build_configured() {
    cmake --build "$@" --parallel "$(nproc)"
}

# build_in FOLDER
build_in() {
    configure_in "$1"
    build_configured "$1"
}

venv=$PWD/build/venv

make_venv() {
    cmp -s tests/requirements.txt "$venv/requirements.txt" && return
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3 python3-venv
    python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check -r tests/requirements.txt
    cp tests/requirements.txt "$venv/"
}

# configure_with_tests FOLDER [CMAKE OPTION]...
configure_with_tests() {
    install_build_packages check libjpeg-dev libpng-dev libtiff-dev libwebp-dev libopenjp2-7-dev
    make_venv
    configure_in "$@" -DONNXCC_TESTS=ON -DONNXCC_PYTHON="$venv/bin/python" \
        ${ONNXCC_WERROR:+-DONNXCC_WERROR="$ONNXCC_WERROR"}
}

# configure_with_fuzzers FOLDER OPTIMISATION
configure_with_fuzzers() {
    install_packages clang libclang-rt-dev llvm
    # CMake would forget the other options on a change of compiler.
    grep -qs '^CMAKE_C_COMPILER:.*clang' "$1/CMakeCache.txt" || rm -rf "$1"
    CC=clang configure_with_tests "$1" -DONNXCC_SANITIZE=ON -DONNXCC_FUZZ=ON \
        -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS="$2"
}
