cmake_minimum_required(VERSION 3.20)
project(xnnpack LANGUAGES C)
find_package(onnxcc REQUIRED)

# The kernel is only copied into generated code, so the plugin itself needs no XNNPACK.
onnxcc_add_plugin(xnnpack nodes.c subgraph.c TEXT_KERNELS xnnpack_kernel.c
                  OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(xnnpack PRIVATE onnxcc::kit)
