# The static library behind include/onnxcc/kit/.
onnxcc_split_sources(${CMAKE_CURRENT_SOURCE_DIR} sources kernels)
add_library(onnxcc_kit STATIC ${sources})
add_library(onnxcc::kit ALIAS onnxcc_kit)
set_target_properties(onnxcc_kit PROPERTIES OUTPUT_NAME onnxcc-kit EXPORT_NAME kit
                      ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
target_link_libraries(onnxcc_kit PUBLIC onnxcc::onnxcc m)
onnxcc_embed_kernels(onnxcc_kit PRIVATE KERNELS ${kernels})

# The kernels that lie among the kit's headers are for plugins to call, so theirs are installed too.
set(generated ${PROJECT_BINARY_DIR}/include)
target_include_directories(onnxcc_kit PUBLIC $<BUILD_INTERFACE:${generated}>)
onnxcc_split_sources(${PROJECT_SOURCE_DIR}/include/onnxcc/kit sources kernels)
foreach(kernel IN LISTS kernels)
  get_filename_component(stem ${kernel} NAME_WLE)
  onnxcc_embed(onnxcc_kit KERNELS ${generated}/onnxcc/kit/${stem}.h
               -Aonnxcc/kit/${stem}.c ${kernel})
endforeach()
