# onnxcc_add_model(target model
#                  [NAME name]               of the header and the symbols; by default the model's stem
#                  [PLUGINS targets...]      from onnxcc_add_plugin
#                  [PLUGIN_DIRS folders...]
#                  [OPTIONS options...])     of onnxcc, such as --dim batch=1
#
# Compiles the model into `target`, which can then include "name.h". Call it in the target's folder.
include_guard(GLOBAL)

# Not target_link_libraries, which would tie the project to one of that command's two signatures.
function(onnxcc_link_privately target library)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${library})
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:${library}>)
endfunction()

function(onnxcc_add_model target model)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "NAME" "PLUGINS;PLUGIN_DIRS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS) # options may come straight after the model, too
    list(PREPEND arg_OPTIONS ${arg_UNPARSED_ARGUMENTS})
  endif()
  get_filename_component(model "${model}" ABSOLUTE)
  set(name "${arg_NAME}")
  if(NOT name)
    get_filename_component(name "${model}" NAME_WLE)
    string(MAKE_C_IDENTIFIER "${name}" name)
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.models")
  set(stem "${folder}/${name}")

  foreach(plugin IN LISTS arg_PLUGINS)
    list(APPEND arg_OPTIONS --plugin-dir $<TARGET_FILE_DIR:${plugin}>)
  endforeach()
  foreach(plugin_folder IN LISTS arg_PLUGIN_DIRS)
    get_filename_component(plugin_folder "${plugin_folder}" ABSOLUTE)
    list(APPEND arg_OPTIONS --plugin-dir "${plugin_folder}")
  endforeach()

  add_custom_command(
    OUTPUT "${stem}.c" "${stem}.h" "${stem}.flags" "${stem}.libs"
    COMMAND onnxcc::program "${model}" -o "${stem}.c" --name ${name} --depfile "${stem}.d"
            ${arg_OPTIONS}
    COMMAND ${CMAKE_COMMAND} "-DSTEM=${stem}" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/OnnxccFlags.cmake"
    DEPENDS onnxcc::program "$<TARGET_FILE:onnxcc::onnxcc>" "${model}" ${arg_PLUGINS}
    DEPFILE "${stem}.d"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Compiling ${model} to C"
    VERBATIM)
  target_sources(${target} PRIVATE "${stem}.c" "${stem}.h")
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")

  # With -flto the assembler runs at link time, and only an absolute path finds the weights.
  string(TOUPPER ${name} macro)
  set_property(SOURCE "${stem}.c" APPEND PROPERTY COMPILE_DEFINITIONS
               "${macro}_WEIGHTS_PATH=\"${folder}/\" ${macro}_WEIGHTS_FILE")

  set(language C)
  if(CMAKE_CXX_COMPILER_LOADED AND NOT CMAKE_C_COMPILER_LOADED)
    set(language CXX)
    set_property(SOURCE "${stem}.c" PROPERTY LANGUAGE CXX)
  endif()
  set(is_like_gcc FALSE)
  if(CMAKE_${language}_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
    set(is_like_gcc TRUE)
  endif()
  # With no build type CMake gives no -O, and the model crawls. An -O of the project's own wins.
  if(is_like_gcc AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES
     AND NOT CMAKE_${language}_FLAGS MATCHES "(^| )-O")
    # A source's options may not refer to its target's, so the choice goes through a response file.
    set(chosen "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>,INCLUDE,^-O>")
    file(GENERATE OUTPUT "${stem}.level" CONTENT "$<$<NOT:$<BOOL:${chosen}>>:-O2>\n"
         CONDITION $<COMPILE_LANGUAGE:${language}> TARGET ${target})
    set_property(SOURCE "${stem}.c" APPEND PROPERTY COMPILE_OPTIONS "@${stem}.level")
  endif()
  # A toolchain file knows its CPU better than the target does.
  if(arg_OPTIONS MATCHES "--target" AND NOT CMAKE_CROSSCOMPILING)
    set_property(SOURCE "${stem}.c" APPEND PROPERTY COMPILE_OPTIONS "@${stem}.flags")
  endif()
  if(arg_OPTIONS MATCHES "--threads[;=]([0-9]+)" AND CMAKE_MATCH_1 GREATER 1)
    find_package(OpenMP REQUIRED COMPONENTS ${language})
    onnxcc_link_privately(${target} OpenMP::OpenMP_${language})
  endif()
  # CMake passes an item on as it is only if it starts like a flag.
  if(is_like_gcc)
    onnxcc_link_privately(${target} "$<BUILD_INTERFACE:-lm \"@${stem}.libs\">")
  endif()
  if(NOT MSVC)
    onnxcc_link_privately(${target} m)
  endif()
endfunction()
