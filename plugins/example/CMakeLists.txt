# A third party's plugins. They also build on their own, against an installed onnxcc.
cmake_minimum_required(VERSION 3.20)
project(acme LANGUAGES C)
if(NOT TARGET onnxcc::onnxcc)
  find_package(onnxcc REQUIRED)
endif()

onnxcc_add_plugin(acme smooth.c KERNELS smooth_kernel.c OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# It overrides an operator, so it gets a folder of its own.
onnxcc_add_plugin(board board.c KERNELS board_kernel.c OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/board)
