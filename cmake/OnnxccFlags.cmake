# A script for onnxcc_add_model. Which CPU `--target native` means is only known once onnxcc has run,
# so this copies the flags that STEM.h names into STEM.flags, a response file for the compiler.
file(STRINGS "${STEM}.h" definition REGEX "^#define [A-Z0-9_]+_CFLAGS \"")
string(REGEX REPLACE "^[^\"]*\"(.*)\"$" "\\1" flags "${definition}")
file(WRITE "${STEM}.flags" "${flags}\n")
