# The kernels, built once for each back end. One that this CPU cannot run is reported as skipped.

function(add_kernel_tests back_end)
  set(name unit_cpu_${back_end})
  set(cpu ${PROJECT_SOURCE_DIR}/plugins/cpu)
  set(suites attention_test.c conv_test.c gemm_test.c vec_test.c)
  add_library(${name}_suites OBJECT ${suites})
  target_compile_options(${name}_suites PRIVATE -Wno-unused-function ${ARGN})
  target_include_directories(${name}_suites PRIVATE ${cpu}/kernels ${cpu}/vec)
  target_include_directories(${name}_suites PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${name}_suites PUBLIC PkgConfig::CHECK m)
  add_executable(${name} main.c fixtures.c)
  target_link_libraries(${name} PRIVATE ${name}_suites)
  add_test(NAME unit/cpu/${back_end} COMMAND ${name} ${back_end})
  set_tests_properties(unit/cpu/${back_end} PROPERTIES SKIP_RETURN_CODE 77 LABELS unit)
endfunction()

add_kernel_tests(portable_8 -DVF_LANES=8 -DVF_REGISTERS=16)
# As in the portable target, whose widest tiles span several strips, and whose narrowest part of one.
set(shared_packing -include ${PROJECT_SOURCE_DIR}/plugins/cpu/vec/vec_shared_packing.h)
# AVX-512's shape, for machines without it. It is unoptimised because it is slow to compile.
add_kernel_tests(portable_16 -DVF_LANES=16 -DVF_REGISTERS=32 -O0 ${shared_packing})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_kernel_tests(sse2 -march=x86-64 ${shared_packing})
  add_kernel_tests(avx2 -march=haswell)
  add_kernel_tests(avx512 -march=skylake-avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_kernel_tests(neon)
endif()
