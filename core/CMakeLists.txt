file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS *.c)
list(FILTER core_sources EXCLUDE REGEX "/core/(cli|embed|runtime)/[^/]*$")

# The unit tests link these objects directly, to reach what the library hides.
add_library(onnxcc_objects OBJECT ${core_sources})
target_include_directories(onnxcc_objects PUBLIC ${PROJECT_SOURCE_DIR}/include .)
target_compile_definitions(onnxcc_objects PUBLIC _GNU_SOURCE ONNXCC_VERSION="${PROJECT_VERSION}")
target_link_libraries(onnxcc_objects PUBLIC m)

add_library(libonnxcc SHARED)
set_target_properties(libonnxcc PROPERTIES OUTPUT_NAME onnxcc SOVERSION 0)
target_include_directories(libonnxcc PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(libonnxcc PRIVATE onnxcc_objects)
