file(GLOB sources CONFIGURE_DEPENDS *.c mcu/*layers.c)
file(GLOB back_ends CONFIGURE_DEPENDS vec/vec_*.h)
onnxcc_add_plugin(cpu ${sources}
  KERNELS mcu/mcu_pack.c kernels/bfloat_pack.c
          kernels/integer_pack.c kernels/narrow_pack.c kernels/pack.c kernels/winograd_filters.c
  TEXT_KERNELS mcu/mcu_conv.c mcu/mcu_depthwise.c mcu/mcu_light.c
               kernels/block_cell.c kernels/scalar_cell.c kernels/vector_cell.c
               kernels/attention.c kernels/attention_halves.c kernels/block_product.c
               kernels/conv.c kernels/depthwise.c kernels/gemm.c kernels/gemv.c
               kernels/integer_conv.c kernels/integer_depthwise.c kernels/plain_integer.c
               kernels/bfloat.c kernels/narrow.c kernels/softmax.c kernels/winograd.c
  SOURCES_AS_TEXT ${back_ends} mcu/assembly.h mcu/bytewise.h mcu/dsp.h mcu/helium.h
                  mcu/mcu_shapes.h mcu/riscv.h mcu/scalar.h mcu/thumb.h
  PROVIDED vec.h)
target_link_libraries(cpu PRIVATE onnxcc::kit)
