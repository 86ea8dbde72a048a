file(GLOB sources CONFIGURE_DEPENDS *.c)
onnxcc_add_plugin(integer ${sources})
target_link_libraries(integer PRIVATE onnxcc::kit)
