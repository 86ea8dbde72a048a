file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "_kernel\\.c$")
onnxcc_add_plugin(lower ${sources} KERNELS quantised/short_kernel.c)
target_link_libraries(lower PRIVATE onnxcc::kit)
