/* The vector functions, for kernels that are compiled on their own, as in tests. A generated file
 * gets the same definitions from its target instead. */
#ifndef ONNXCC_VEC_H
#define ONNXCC_VEC_H

/* clang-format off */
#include "vec_hints.h"

#if defined(VF_LANES) /* the portable back end in a shape of the caller's */
#include "vec_portable.h"
#include "vec_integer_portable.h"
#include "vec_halves.h"
#elif defined(__AVX512DQ__)
#include "vec_avx512.h"
#include "vec_integer_avx512.h"
#include "vec_bfloat_avx512.h"
#elif defined(__AVX2__) && defined(__FMA__) && defined(__F16C__)
#include "vec_avx2.h"
#include "vec_integer_avx2.h"
#include "vec_f16c.h"
#elif defined(__x86_64__)
#include "vec_sse2.h"
#include "vec_integer_sse2.h"
#include "vec_halves.h"
#elif defined(__wasm_simd128__)
#include "vec_wasm.h"
#include "vec_integer_wasm.h"
#include "vec_halves.h"
#elif defined(__aarch64__)
#include "vec_neon.h"
#include "vec_integer_neon.h"
#include "vec_i8mm.h"
#include "vec_bfloat_neon.h"
#else
#include "vec_generic.h"
#include "vec_portable.h"
#include "vec_integer_portable.h"
#include "vec_halves.h"
#endif

#ifndef PACK_WIDTH
#include "vec_packing.h"
#endif
#include "vec_math.h"
#include "vec_scalars.h"
#include "vec_stores.h"
#include "vec_transposes.h"
/* clang-format on */

#endif
