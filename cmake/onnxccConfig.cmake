# For find_package(onnxcc): the library as onnxcc::onnxcc, and onnxcc_add_plugin.
include(${CMAKE_CURRENT_LIST_DIR}/onnxccTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/OnnxccPlugin.cmake)
