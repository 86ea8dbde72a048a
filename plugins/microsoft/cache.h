/* GroupQueryAttention's cache of keys or values, in which each sequence has a length of its own. */
#ifndef MICROSOFT_CACHE_H
#define MICROSOFT_CACHE_H

#include "operands.h"

/* GroupQueryAttention's inputs. */
enum {
    Q,
    K,
    V,
    PAST_KEY,
    PAST_VALUE,
    LAST_KEYS,
    TOTAL_LENGTH,
    COSINES,
    SINES,
    POSITIONS,
    SCORE_BIAS,
    SINKS,
    KEY_SCALE,
    VALUE_SCALE,
    QUERY_NORM,
    KEY_NORM,
    QUERY_COUNTS
};

/* A position counts from the start of a sequence. A row of the cache has the same number, unless
 * the cache slides. Each tensor has an entry for each sequence. */
typedef struct {
    occ_expr *batch, *queries;
    occ_expr *total;     /* of the longest sequence */
    occ_expr *keys;      /* the rows that the queries are compared with */
    occ_expr *capacity;  /* of the present cache: that of the past one, if it has room */
    occ_expr *is_prompt; /* whether these are the first tokens, which may be padded at the end */
    bool grows;          /* the cache is a state, and gains a row for each query */
    occ_value *firsts;   /* the position of the first query */
    occ_value *lasts;    /* the position of the last key; later ones are padding */
    occ_value *kept;     /* the rows that are taken from the past */
    occ_value *counts;   /* the queries that are not padding; NULL if the node does not say */
    occ_value *origins;  /* the position in the past's first row; NULL unless the cache slides */
} lengths;

lengths lengths_of(occ_node *node, const occ_value *q, const occ_value *k);
occ_expr *size_at(occ_value *list, occ_expr *sequence);
/* Adds `fresh` to the cache of input K or V, which is an output too. Gives `keys` rows of floats.
 */
occ_value *update_cache(occ_node *node, int which, occ_value *fresh, const lengths *all);

#endif
