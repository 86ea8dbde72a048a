file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
onnxcc_add_plugin(lower ${sources})
target_link_libraries(lower PRIVATE onnxcc::kit)
