# ONNX Runtime's own operators. Like a third party's, this also builds against an installed onnxcc.
cmake_minimum_required(VERSION 3.20)
project(microsoft LANGUAGES C)
if(NOT TARGET onnxcc::onnxcc)
  find_package(onnxcc REQUIRED)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
onnxcc_add_plugin(microsoft ${sources})
target_link_libraries(microsoft PRIVATE onnxcc::kit)
