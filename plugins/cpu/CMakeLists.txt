file(GLOB sources CONFIGURE_DEPENDS *.c)
onnxcc_add_plugin(cpu ${sources}
  KERNELS kernels/pack.c kernels/winograd_filters.c
  TEXT_KERNELS kernels/attention.c kernels/conv.c kernels/depthwise.c kernels/gemm.c kernels/gemv.c
               kernels/softmax.c kernels/winograd.c
  SOURCES_AS_TEXT vec/vec_avx2.h vec/vec_avx512.h vec/vec_generic.h vec/vec_hints.h vec/vec_math.h
                  vec/vec_neon.h vec/vec_portable.h
  PROVIDED vec.h)
target_link_libraries(cpu PRIVATE onnxcc_op_common)
