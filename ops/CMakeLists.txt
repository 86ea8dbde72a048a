add_subdirectory(kit)

file(GLOB families CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM families CMakeLists.txt kit)
foreach(family IN LISTS families)
  # ImageDecoder's kernel stays text, so that only generated code needs the codecs' libraries.
  onnxcc_add_operators(${family} TEXT_KERNELS image_decoder_kernel.c)
endforeach()
