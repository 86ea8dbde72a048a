#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/lookup.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/scores.h>
#include <onnxcc/kit/search.h>
#include <onnxcc/plugin.h>

#include "tf_idf_vectorizer_kernel.h"

static int64_t column_count(occ_node *node) {
    occ_ints columns = occ_attr_ints(node, "ngram_indexes");
    int64_t count = 0;
    for (int i = 0; i < columns.count; i++) {
        if (columns.at[i] < 0 || columns.at[i] >= INT32_MAX)
            occ_refuse(node, "%lld in ngram_indexes is out of range", (long long)columns.at[i]);
        count = columns.at[i] < count ? count : columns.at[i] + 1;
    }
    return count;
}

/* `tokens` and `pool` hold the same number for the same item. */
static void count_grams(occ_node *node, occ_value *counts, occ_value *tokens, occ_value *pool) {
    int64_t shortest = ranged_attribute(node, "min_gram_length", 1, INT32_MAX),
            longest = ranged_attribute(node, "max_gram_length", shortest, INT32_MAX),
            skips = ranged_attribute(node, "max_skip_count", 0, INT32_MAX - 1);
    occ_ints starts = occ_attr_ints(node, "ngram_counts"),
             columns = occ_attr_ints(node, "ngram_indexes");
    int64_t pool_size = occ_length(node, pool), seen = 0;
    for (int length = 1; length <= starts.count; length++) {
        int64_t start = starts.at[length - 1],
                end = length < starts.count ? starts.at[length] : pool_size;
        if (start < 0 || end < start || end > pool_size || (end - start) % length != 0)
            occ_refuse(node, "ngram_counts does not mark out whole %d-grams in the pool", length);
        int64_t size = (end - start) / length;
        if ((seen += size) > columns.count)
            occ_refuse(node, "the pool has more n-grams than the %d of ngram_indexes",
                       columns.count);
        if (size == 0 || length < shortest || length > longest)
            continue;
        occ_shape shape = OCC_AXES(occ_size(node, size), occ_size(node, length));
        occ_index at = occ_index_over(node, shape),
                  row = occ_index_over(node, OCC_AXES(occ_dim(tokens, 0)));
        occ_value *grams = occ_formula(
            node, at, occ_load(pool, OCC_AXES(occ_plus(occ_ravel(node, at, shape), start))));
        occ_value *order = least_positions(node, grams, shape.at[0]);
        occ_call_over(node, row, &occ_count_grams_kernel, occ_writes_at(counts, row),
                      occ_reads_at(tokens, row), occ_pass(occ_dim(tokens, 1)), occ_reads(grams),
                      occ_reads(order),
                      occ_reads(occ_constant(node, OCC_INT64, OCC_AXES(shape.at[0]),
                                             columns.at + seen - size)),
                      occ_pass(shape.at[0]), occ_pass(shape.at[1]),
                      occ_pass(occ_size(node, length == 1 ? 1 : skips + 1)));
    }
}

/* The attribute has them in the pool's order. */
static occ_value *column_weights(occ_node *node, occ_expr *count) {
    occ_value *columns = list_attribute(node, "ngram_indexes");
    return looked_up(node, counting_to(node, count), columns,
                     shaped_attribute(node, "weights", occ_shape_of(columns)),
                     occ_real(node, OCC_FLOAT, 0));
}

static occ_value *weighted(occ_node *node, occ_value *counts) {
    enum { TF, IDF, TFIDF };
    int weights = occ_attr_floats(node, "weights").count,
        grams = occ_attr_ints(node, "ngram_indexes").count;
    if (weights > 0 && weights != grams)
        occ_refuse(node, "weights has %s, but ngram_indexes has %d",
                   occ_plural(node, weights, "value", "values"), grams);
    int mode = occ_attr_choice(node, "mode", "TF|IDF|TFIDF");
    occ_index at = occ_index_over(node, occ_shape_of(counts));
    occ_expr *count = occ_load(counts, at);
    if (mode == IDF)
        count = occ_min(count, occ_like(count, 1));
    if (mode != TF && weights > 0)
        count = occ_mul(count, occ_load_broadcast(column_weights(node, occ_dim(counts, 1)), at));
    return occ_formula(node, at, count);
}

static void tf_idf_vectorizer(occ_node *node) {
    occ_value *x = occ_input(node, 0), *pool = list_attribute(node, "pool_int64s", "pool_strings");
    occ_value *tokens = positions_in(
        node, pool, feature_rows(node, 0, occ_type_of(x) == OCC_STRING ? OCC_STRING : OCC_INT64));
    occ_shape shape = OCC_AXES(occ_dim(tokens, 0), occ_size(node, column_count(node)));
    occ_value *counts = occ_tensor(node, OCC_FLOAT, shape);
    occ_index at = occ_index_over(node, shape);
    occ_assign(node, at, counts, at, occ_real(node, OCC_FLOAT, 0));
    count_grams(node, counts, tokens, positions_in(node, pool, pool));
    occ_set_output(node, 0,
                   occ_reshaped(node, weighted(node, counts), occ_part(shape, occ_rank(x) < 2, 2)));
}

OCC_PLUGIN({.schema = &onnx_TfIdfVectorizer, .since = 9, .define = tf_idf_vectorizer})
