# For find_package(onnxcc): onnxcc_add_model, onnxcc_add_plugin, the program as onnxcc::program, and
# the library as onnxcc::onnxcc.
include(${CMAKE_CURRENT_LIST_DIR}/onnxccTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/OnnxccModel.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/OnnxccPlugin.cmake)
