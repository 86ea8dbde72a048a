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
# AVX-512's shape, for machines without it. It is unoptimised because it is slow to compile.
add_kernel_tests(portable_16 -DVF_LANES=16 -DVF_REGISTERS=32 -O0)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Narrow tiles over AVX-512's packing, as in the x86-64 target.
  add_kernel_tests(sse2 -march=x86-64 -include ${PROJECT_SOURCE_DIR}/plugins/cpu/vec/vec_wide_packing.h)
  add_kernel_tests(avx2 -march=haswell)
  add_kernel_tests(avx512 -march=skylake-avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_kernel_tests(neon)
endif()
