# shellcheck shell=bash
# What the examples share. They work in build/examples/NAME, or in $EXAMPLE_FOLDER.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"

onnxcc=${ONNXCC_BUILD:-build}/bin/onnxcc

# prepare NAME
prepare() {
    folder=${EXAMPLE_FOLDER:-build/examples/$1}
    mkdir -p "$folder"
    if [[ ! -x $onnxcc ]] || ! command -v curl >/dev/null; then
        install_build_packages curl ca-certificates
        build_in build
    fi
}

# fetch REPOSITORY FILE: into the folder, unless it is there.
fetch() {
    local path=$folder/${2##*/}
    [[ -e $path ]] && return
    curl --fail --silent --show-error --location --output "$path.part" \
        "${HF_ENDPOINT:-https://huggingface.co}/$1/resolve/main/$2" && mv "$path.part" "$path"
}

# install_exporter NAME: that example's Python packages, in the folder's venv.
install_exporter() {
    echo "installing PyTorch to export the model; this takes several gigabytes, once" >&2
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3 python3-venv
    python3 -m venv "$folder/venv"
    "$folder/venv/bin/pip" install --quiet --disable-pip-version-check \
        -r "examples/$1/requirements.txt" >&2
}

# build_example NAME PREFIX: compiles a text model with no option but the target.
build_example() {
    "$onnxcc" "$folder/model.onnx" -o "$folder/$2.c" --target native >&2
    cc -O2 -march=native -I "$folder" -I examples/text "examples/$1/main.c" \
        examples/text/wordpiece.c "$folder/$2.c" -lm -o "$folder/$1"
}
