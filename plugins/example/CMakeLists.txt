# A third party's operator. It also builds on its own, against an installed onnxcc.
cmake_minimum_required(VERSION 3.20)
project(acme LANGUAGES C)
if(NOT TARGET onnxcc::onnxcc)
  find_package(onnxcc REQUIRED)
endif()

onnxcc_add_plugin(acme smooth.c KERNELS smooth_kernel.c OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
