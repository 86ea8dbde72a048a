/* What NAME_self_test compares floats with. */
#ifndef ONNXCC_RUNTIME_SELF_TEST_H
#define ONNXCC_RUNTIME_SELF_TEST_H

#include <math.h>

static inline int occ_is_close(float got, float wanted, float absolute, float relative) {
    if (isnan(wanted) || isinf(wanted))
        return isnan(wanted) && isnan(got);
    return fabsf(got - wanted) <= absolute + relative * fabsf(wanted);
}

#endif
