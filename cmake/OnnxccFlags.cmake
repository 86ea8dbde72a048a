# A script for onnxcc_add_model. Which CPU `--target native` means, and which libraries the kernels
# need, is only known once onnxcc has run. So this copies what STEM.h names into response files.
function(copy_flags macro extension)
  file(STRINGS "${STEM}.h" definition REGEX "^#define [A-Z0-9_]+_${macro} \"")
  string(REGEX REPLACE "^[^\"]*\"(.*)\"$" "\\1" flags "${definition}")
  file(WRITE "${STEM}.${extension}" "${flags}\n")
endfunction()

copy_flags(CFLAGS flags)
copy_flags(LIBS libs)

# CMake and ninja read the depfile, and neither knows the escapes that only make needs.
file(READ "${STEM}.d" rule)
string(REPLACE "$(strip =)" "=" rule "${rule}")
string(REGEX REPLACE "\\\\([%*?|[])" "\\1" rule "${rule}")
file(WRITE "${STEM}.d" "${rule}")
