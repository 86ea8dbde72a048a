cmake_minimum_required(VERSION 3.20)
project(sve LANGUAGES C)
find_package(onnxcc REQUIRED)

onnxcc_add_plugin(sve target.c SOURCES_AS_TEXT tiles.h OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
