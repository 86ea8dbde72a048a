/* Finds the leaf that each row reaches in each tree.
 *
 * Only inner nodes are stored, and tree t has those from starts[t] on, with its root first. Its
 * leaves are numbered from left to right. A node that parts leaf k from leaf k + 1 has children
 * numbered k and k + 1, be they leaves or inner nodes, which gives no two inner nodes one number
 * (Karras, 2012). So a step adds the result of a comparison, and needs no branch.
 *
 * A node's link holds, from its lowest bit: whether its left and its right child are inner nodes,
 * its column, and from bit `shift` the signed distance to its left child. A column is a feature
 * with a way of testing it, which `columns` gives. A value goes left if it is at most the
 * threshold.
 */
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <onnxcc/weights.h>

enum { OCC_NAN_GOES_RIGHT = 1, OCC_TESTS_MEMBERS = 2, OCC_TREE_FLAG_BITS = 2 };
enum { OCC_TREE_LANES = 8, OCC_TREE_ROWS = 64 };

/* An integer that sorts as the value does, with NaN at one end or the other. */
static inline int32_t occ_tree_key(float value, uint32_t column) {
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    const int32_t size = bits & INT32_MAX, sign = -(int32_t)(bits < 0);
    const int32_t missing = column & OCC_NAN_GOES_RIGHT ? INT32_MAX : INT32_MIN;
    const int32_t is_missing = -(int32_t)(size > INT32_C(0x7f800000));
    return (missing & is_missing) | (((size ^ sign) - sign) & ~is_missing);
}

/* Several trees advance together, so that their loads overlap. One that has reached a leaf stays at
 * its parent. */
static inline void occ_walk_lanes(int32_t *leaves, const int32_t *keys, const ptrdiff_t *roots,
                                  const int32_t *links, int shift, const int32_t *thresholds) {
    const int32_t mask = (INT32_C(1) << shift) - 1;
    ptrdiff_t at[OCC_TREE_LANES], remaining;
    memcpy(at, roots, sizeof at);
    do {
        remaining = 0;
#if __GNUC__ >= 8 || __clang_major__ >= 14
#pragma GCC unroll 8
#endif
        for (int i = 0; i < OCC_TREE_LANES; i++) {
            const ptrdiff_t link = links[at[i]];
            const int side = keys[(link & mask) >> OCC_TREE_FLAG_BITS] > thresholds[at[i]];
            const ptrdiff_t step = (link >> shift) + side, goes_on = -(link >> side & 1);
            leaves[i] = (int32_t)(at[i] + step);
            at[i] += step & goes_on;
            remaining |= goes_on;
        }
    } while (remaining);
}

/* For float thresholds alone, given as keys. `keys` has room for OCC_TREE_ROWS rows, or for all. */
static void occ_walk_trees(int32_t *leaves, const float *x, ptrdiff_t rows, ptrdiff_t width,
                           const int32_t *starts, ptrdiff_t trees, const int32_t *links, int shift,
                           const uint32_t *columns, const int32_t *thresholds,
                           ptrdiff_t column_count, int32_t *keys) {
    for (ptrdiff_t top = 0; top < rows; top += OCC_TREE_ROWS) {
        const ptrdiff_t height = rows - top < OCC_TREE_ROWS ? rows - top : (ptrdiff_t)OCC_TREE_ROWS;
        for (ptrdiff_t row = 0; row < height; row++)
            for (ptrdiff_t i = 0; i < column_count; i++)
                keys[row * column_count + i] = occ_tree_key(
                    x[(top + row) * width + (columns[i] >> OCC_TREE_FLAG_BITS)], columns[i]);
        for (ptrdiff_t first = 0; first < trees; first += OCC_TREE_LANES) {
            const ptrdiff_t lanes =
                trees - first < OCC_TREE_LANES ? trees - first : (ptrdiff_t)OCC_TREE_LANES;
            ptrdiff_t roots[OCC_TREE_LANES];
            int32_t reached[OCC_TREE_LANES];
            for (ptrdiff_t i = 0; i < OCC_TREE_LANES; i++)
                roots[i] = starts[first + (i < lanes ? i : 0)];
            for (ptrdiff_t row = 0; row < height; row++) {
                occ_walk_lanes(reached, keys + row * column_count, roots, links, shift, thresholds);
                for (ptrdiff_t i = 0; i < lanes; i++) /* each earlier tree has one leaf over */
                    leaves[(top + row) * trees + first + i] = reached[i] + (int32_t)(first + i);
            }
        }
    }
}

/* As occ_walk_trees, one tree at a time, for cores on which a branch is cheap. `keys` has room for
 * one row. */
static void occ_walk_each_tree(int32_t *leaves, const float *x, ptrdiff_t rows, ptrdiff_t width,
                               const int32_t *starts, ptrdiff_t trees, const int32_t *links,
                               int shift, const uint32_t *columns, const int32_t *thresholds,
                               ptrdiff_t column_count, int32_t *keys) {
    const int32_t mask = (INT32_C(1) << shift) - (1 << OCC_TREE_FLAG_BITS);
    for (; rows > 0; rows--, x += width) {
        for (ptrdiff_t i = 0; i < column_count; i++) {
            const uint32_t column = OCC_WEIGHT(uint32_t, columns[i]);
            const float value = x[column >> OCC_TREE_FLAG_BITS];
            int32_t bits; /* which are the key, unless the value is negative or NaN */
            memcpy(&bits, &value, sizeof bits);
            keys[i] = (uint32_t)bits <= UINT32_C(0x7f800000) ? bits : occ_tree_key(value, column);
        }
        for (ptrdiff_t tree = 0; tree < trees; tree++) {
            int32_t at = OCC_WEIGHT(int32_t, starts[tree]);
            for (;;) {
                const int32_t link = OCC_WEIGHT(int32_t, links[at]);
                const int32_t threshold = OCC_WEIGHT(int32_t, thresholds[at]);
                at += link >> shift;
                /* The flags' two bits make the column an offset in bytes. */
                if (*(const int32_t *)(const void *)((const char *)keys + (link & mask)) >
                    threshold) {
                    at++;
                    if (!(link & 2))
                        break;
                } else if (!(link & 1)) {
                    break;
                }
            }
            *leaves++ = at + (int32_t)tree;
        }
    }
}

/* Sums the votes that are not 0. A leaf's are from lists[leaf] on. Each has twice its target, plus
 * 1 if another follows. */
static void occ_add_votes(float *totals, const int32_t *leaves, ptrdiff_t rows, ptrdiff_t trees,
                          ptrdiff_t target_count, const uint16_t *lists, const uint16_t *targets,
                          const float *weights) {
    for (; rows > 0; rows--, totals += target_count) {
        for (ptrdiff_t i = 0; i < target_count; i++)
            totals[i] = 0;
        for (const int32_t *end = leaves + trees; leaves != end; leaves++) {
            for (size_t vote = OCC_WEIGHT(uint16_t, lists[*leaves]), target = 1; target & 1;
                 vote++) {
                target = OCC_WEIGHT(uint16_t, targets[vote]);
                totals[target >> 1] += OCC_WEIGHT(float, weights[vote]);
            }
        }
    }
}

/* A set ends with NaN. */
static inline bool occ_is_member(double value, const double *set) {
    bool found = false;
    for (; !isnan(OCC_WEIGHT(double, *set)); set++)
        found |= OCC_WEIGHT(double, *set) == value;
    return found;
}

/* For any trees, with thresholds of one type or the other. Members go left, and their node's
 * threshold is a position in `sets`. If columns do not fit in the links, `mask` is 0, and there is
 * one for each node. */
static void occ_walk_any_trees(int32_t *leaves, const double *x, ptrdiff_t rows, ptrdiff_t width,
                               const int32_t *starts, ptrdiff_t trees, const int32_t *links,
                               int shift, const uint32_t *columns, const float *floats,
                               const double *doubles, const double *sets, int32_t mask) {
    for (ptrdiff_t tree = 0; tree < trees; tree++)
        for (ptrdiff_t row = 0; row < rows; row++) {
            int32_t at = OCC_WEIGHT(int32_t, starts[tree]), link, side;
            do {
                link = OCC_WEIGHT(int32_t, links[at]);
                const uint32_t column =
                    OCC_WEIGHT(uint32_t, columns[mask ? (link & mask) >> OCC_TREE_FLAG_BITS : at]);
                const double value = x[row * width + (column >> OCC_TREE_FLAG_BITS)],
                             threshold = floats ? OCC_WEIGHT(float, floats[at])
                                                : OCC_WEIGHT(double, doubles[at]);
                const bool is_missing = isnan(value);
                side = column & OCC_TESTS_MEMBERS
                           ? !occ_is_member(value, sets + (ptrdiff_t)threshold) & !is_missing
                           : value > threshold;
                side |= is_missing & column;
                at += (link >> shift) + side;
            } while (link >> side & 1);
            leaves[row * trees + tree] = at + (int32_t)tree;
        }
}
