pkg_check_modules(PROTOBUF_C REQUIRED IMPORTED_TARGET GLOBAL libprotobuf-c)
pkg_check_modules(LIBMD REQUIRED IMPORTED_TARGET GLOBAL libmd)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash>=0.8)
find_program(PROTOC_C protoc-c REQUIRED)
find_library(LTDL_LIBRARY ltdl REQUIRED)
set(ONNXCC_SYSTEM_LIBRARIES ${PROTOBUF_C_LINK_LIBRARIES} ${LIBMD_LINK_LIBRARIES} ${LTDL_LIBRARY}
    ${JANSSON_LINK_LIBRARIES} ${XXHASH_LINK_LIBRARIES} PARENT_SCOPE)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

add_custom_command(
  OUTPUT ${generated}/onnx.pb-c.c ${generated}/onnx.pb-c.h
  COMMAND ${PROTOC_C} --c_out=${generated} onnx.proto
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/front/read
  DEPENDS front/read/onnx.proto
  VERBATIM)

file(GLOB embed_sources CONFIGURE_DEPENDS tools/embed/*.c)
add_executable(onnxcc-embed ${embed_sources} base/context.c base/file.c base/list.c
               base/map.c base/mapping.c base/output.c base/paths.c base/text.c emit/ctext/names.c
               emit/ctext/split.c emit/ctext/tokens.c)
add_executable(onnxcc::embed ALIAS onnxcc-embed)
set_target_properties(onnxcc-embed PROPERTIES EXPORT_NAME embed
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
target_include_directories(onnxcc-embed PRIVATE ${PROJECT_SOURCE_DIR}/include .)
target_compile_definitions(onnxcc-embed PRIVATE _GNU_SOURCE)
target_link_libraries(onnxcc-embed PRIVATE PkgConfig::XXHASH)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER core_sources EXCLUDE REGEX "^tools/(cli|embed|run/harness)/")

# The unit tests link these objects directly, to reach what the library hides.
add_library(onnxcc_objects OBJECT ${core_sources} ${generated}/onnx.pb-c.c)
target_include_directories(onnxcc_objects PUBLIC ${PROJECT_SOURCE_DIR}/include . ${generated})
target_compile_definitions(onnxcc_objects PUBLIC _GNU_SOURCE ONNXCC_VERSION="${PROJECT_VERSION}")
target_compile_options(onnxcc_objects PRIVATE -fexceptions) # a C++ plugin's pass through the core
# The core calls its own API all the time, and need not go through the dynamic linker for that.
target_compile_options(onnxcc_objects PRIVATE -fno-semantic-interposition)
target_link_libraries(onnxcc_objects PUBLIC PkgConfig::PROTOBUF_C PkgConfig::LIBMD PkgConfig::JANSSON
                      PkgConfig::XXHASH ${LTDL_LIBRARY} ${CMAKE_DL_LIBS} m)

file(GLOB runtime_headers CONFIGURE_DEPENDS ir/runtime/*.h)
onnxcc_embed(onnxcc_objects LIST ${generated}/runtime_sources.c ${runtime_headers}
             ${PROJECT_SOURCE_DIR}/include/onnxcc/epilogue.h)
onnxcc_embed(onnxcc_objects LIST ${generated}/status_sources.c
             ${PROJECT_SOURCE_DIR}/include/onnxcc/status.h)
onnxcc_embed_kernels(onnxcc_objects PRIVATE SOURCES_AS_TEXT tools/run/harness/board.c tools/run/harness/harness.c
                     emit/avr_math.h emit/flash_weights.h ${PROJECT_SOURCE_DIR}/include/onnxcc/weights.h)

# Each X.Y gives X.Y.h, which has the file as the string X_Y.
file(GLOB templates CONFIGURE_DEPENDS tools/inspect/*.html tools/scaffold/templates/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${templates})
foreach(template IN LISTS templates)
  get_filename_component(name ${template} NAME)
  string(MAKE_C_IDENTIFIER ${name} identifier)
  file(READ ${template} digits HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" escapes ${digits})
  file(CONFIGURE OUTPUT ${generated}/${name}.h
       CONTENT "static const char ${identifier}[] = \"${escapes}\";\n")
endforeach()

add_library(libonnxcc SHARED)
add_library(onnxcc::onnxcc ALIAS libonnxcc)
set_target_properties(libonnxcc PROPERTIES OUTPUT_NAME onnxcc EXPORT_NAME onnxcc SOVERSION 0)
target_include_directories(libonnxcc PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(libonnxcc PRIVATE $<BUILD_INTERFACE:onnxcc_objects>)
target_link_options(libonnxcc PRIVATE LINKER:-Bsymbolic-functions)
target_sources(libonnxcc PRIVATE $<TARGET_OBJECTS:onnxcc_objects>)

file(GLOB cli_sources CONFIGURE_DEPENDS tools/cli/*.c)
add_executable(onnxcc ${cli_sources} base/nearest.c)
target_include_directories(onnxcc PRIVATE .)
target_compile_definitions(onnxcc PRIVATE _GNU_SOURCE)
target_link_libraries(onnxcc PRIVATE libonnxcc)
