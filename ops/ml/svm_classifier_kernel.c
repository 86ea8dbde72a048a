/* One-against-one classification. Pairs of classes come as (0, 1), (0, 2), ..., (1, 2), ... */
#include <math.h>
#include <stddef.h>
#include <stdint.h>

/* Class c has the support vectors from starts[c] to starts[c + 1]. */
static void occ_svm_contests(float *scores, int32_t *wins, const float *similarities,
                             const float *coefficients, const float *rho, const int64_t *starts,
                             ptrdiff_t classes) {
    const int64_t vectors = starts[classes];
    for (ptrdiff_t i = 0; i < classes; i++)
        wins[i] = 0;
    for (ptrdiff_t i = 0; i < classes; i++)
        for (ptrdiff_t j = i + 1; j < classes; j++) {
            double sum = *rho++;
            for (int64_t v = starts[i]; v < starts[i + 1]; v++)
                sum += coefficients[(j - 1) * vectors + v] * similarities[v];
            for (int64_t v = starts[j]; v < starts[j + 1]; v++)
                sum += coefficients[i * vectors + v] * similarities[v];
            *scores++ = (float)sum;
            wins[sum > 0 ? i : j]++;
        }
}

static void occ_svm_coupling(float *q, const float *chances, ptrdiff_t classes) {
    for (ptrdiff_t i = 0; i < classes; i++)
        q[i * classes + i] = 0;
    for (ptrdiff_t i = 0; i < classes; i++)
        for (ptrdiff_t j = i + 1; j < classes; j++) {
            const float win = *chances++, loss = 1 - win;
            q[i * classes + i] += loss * loss;
            q[j * classes + j] += win * win;
            q[i * classes + j] = q[j * classes + i] = -win * loss;
        }
}

static float occ_svm_dot(const float *a, const float *b, ptrdiff_t count) {
    float sum = 0;
    for (ptrdiff_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Each class's probability from the chances within pairs, by the second method of Wu, Lin and Weng
 * (2004), which minimises p'Qp. It stops where LIBSVM does. */
static void occ_svm_probabilities(float *p, const float *chances, ptrdiff_t classes, float *q,
                                  float *qp) {
    occ_svm_coupling(q, chances, classes);
    for (ptrdiff_t i = 0; i < classes; i++)
        p[i] = 1 / (float)classes;
    for (int pass = 0; pass < 100; pass++) {
        for (ptrdiff_t i = 0; i < classes; i++)
            qp[i] = occ_svm_dot(q + i * classes, p, classes);
        float objective = occ_svm_dot(p, qp, classes), error = 0;
        for (ptrdiff_t i = 0; i < classes; i++)
            error = fmaxf(error, fabsf(qp[i] - objective));
        if (error < 0.005f / (float)classes)
            return;
        for (ptrdiff_t i = 0; i < classes; i++) {
            const float step = (objective - qp[i]) / q[i * classes + i];
            p[i] += step;
            for (ptrdiff_t j = 0; j < classes; j++) {
                qp[j] = (qp[j] + step * q[i * classes + j]) / (1 + step);
                p[j] /= 1 + step;
            }
            objective = occ_svm_dot(p, qp, classes);
        }
    }
}
