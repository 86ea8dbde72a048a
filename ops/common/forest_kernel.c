/* Finds the leaf that each row reaches in each tree.
 *
 * Only inner nodes are stored, in preorder, and tree t has those from starts[t] to starts[t + 1].
 * A node's link holds, from its lowest bit: whether NaN goes right, whether it tests for
 * membership, its feature, and from bit `shift` the number of inner nodes on its left. That number
 * leads to both children and counts the leaves passed. A value goes left if it is at most the
 * threshold.
 */
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { OCC_NAN_GOES_RIGHT = 1, OCC_TESTS_MEMBERS = 2, OCC_FEATURE_SHIFT = 2, OCC_TREE_LANES = 8 };

typedef struct {
    uint32_t node, leaf, size; /* `size` inner nodes are below, counting this one */
} occ_tree_place;

static inline occ_tree_place occ_tree_root(const uint32_t *starts, ptrdiff_t tree) {
    const occ_tree_place root = {starts[tree], starts[tree] + (uint32_t)tree,
                                 starts[tree + 1] - starts[tree]};
    return root;
}

/* Has no branch, and stays put at a leaf. */
static inline void occ_tree_step(occ_tree_place *at, uint32_t on_left, uint32_t goes_right) {
    const uint32_t moves = 0u - (at->size != 0), right = (0u - goes_right) & moves;
    at->node += (on_left & right) - moves;
    at->leaf += (on_left + 1) & right;
    at->size = ((at->size - on_left - 1) & right) | (on_left & (moves ^ right));
}

/* For float thresholds alone. Several trees advance together, so that their loads overlap. */
static void occ_walk_trees(int32_t *leaves, const float *x, ptrdiff_t rows, ptrdiff_t width,
                           const uint32_t *starts, ptrdiff_t trees, const uint32_t *links,
                           int shift, const float *thresholds) {
    const uint32_t mask = (UINT32_C(1) << shift) - 1;
    for (ptrdiff_t first = 0; first < trees; first += OCC_TREE_LANES) {
        const ptrdiff_t lanes = trees - first < OCC_TREE_LANES ? trees - first : OCC_TREE_LANES;
        for (ptrdiff_t row = 0; row < rows; row++) {
            occ_tree_place at[OCC_TREE_LANES];
            uint32_t remaining = 0;
            for (ptrdiff_t i = 0; i < lanes; i++) {
                at[i] = occ_tree_root(starts, first + i);
                remaining |= at[i].size;
            }
            while (remaining) {
                remaining = 0;
                for (ptrdiff_t i = 0; i < lanes; i++) {
                    const uint32_t link = links[at[i].node];
                    const float value = x[row * width + ((link & mask) >> OCC_FEATURE_SHIFT)];
                    const uint32_t is_above = value > thresholds[at[i].node],
                                   is_nan = isnan(value) != 0;
                    occ_tree_step(&at[i], link >> shift, is_above | (is_nan & link));
                    remaining |= at[i].size;
                }
            }
            for (ptrdiff_t i = 0; i < lanes; i++)
                leaves[row * trees + first + i] = (int32_t)at[i].leaf;
        }
    }
}

/* A set ends with NaN. */
static inline bool occ_is_member(double value, const double *set) {
    while (!isnan(*set) && *set != value)
        set++;
    return *set == value;
}

/* For any trees, with thresholds of one type or the other. Members go left, and their node's
 * threshold is a position in `sets`. `features` is NULL unless they do not fit in the links. */
static void occ_walk_any_trees(int32_t *leaves, const double *x, ptrdiff_t rows, ptrdiff_t width,
                               const uint32_t *starts, ptrdiff_t trees, const uint32_t *links,
                               int shift, const float *floats, const double *doubles,
                               const uint32_t *features, const double *sets) {
    const uint32_t mask = (UINT32_C(1) << shift) - 1;
    for (ptrdiff_t row = 0; row < rows; row++)
        for (ptrdiff_t tree = 0; tree < trees; tree++) {
            occ_tree_place at = occ_tree_root(starts, tree);
            while (at.size) {
                const uint32_t link = links[at.node];
                const uint32_t feature =
                    features ? features[at.node] : (link & mask) >> OCC_FEATURE_SHIFT;
                const double value = x[row * width + feature],
                             threshold = floats ? floats[at.node] : doubles[at.node];
                const bool goes_right = link & OCC_TESTS_MEMBERS
                                            ? !occ_is_member(value, sets + (ptrdiff_t)threshold)
                                            : value > threshold;
                occ_tree_step(&at, link >> shift,
                              isnan(value) ? link & OCC_NAN_GOES_RIGHT : goes_right);
            }
            leaves[row * trees + tree] = (int32_t)at.leaf;
        }
}
