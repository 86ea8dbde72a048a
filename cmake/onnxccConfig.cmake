# For find_package(onnxcc): onnxcc_add_model, onnxcc_add_plugin, onnxcc_add_operators, the program as
# onnxcc::program, the library as onnxcc::onnxcc, and the kit as onnxcc::kit.

# The library is the host's, so it is shared even in a project for bare metal.
get_property(onnxcc_had_shared GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
set_property(GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS TRUE)
include(${CMAKE_CURRENT_LIST_DIR}/onnxccTargets.cmake)
set_property(GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS ${onnxcc_had_shared})

include(${CMAKE_CURRENT_LIST_DIR}/OnnxccModel.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/OnnxccOperators.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/OnnxccPlugin.cmake)
