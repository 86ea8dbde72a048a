/* What `onnxcc ops` prints, as tables or as JSON. */
#ifndef ONNXCC_LISTING_H
#define ONNXCC_LISTING_H

#include "registry/registry.h"

/* Each is NULL or 0 for all. */
typedef struct {
    const char *kind, *domain;
    int64_t opset;
} listing_filter;

/* catalogue.c */
bool is_listed_kind(const char *kind);
/* As JSON it has only one kind: the operators, unless the filter names another. */
const char *list_provided(registry *plugins, listing_filter filter, bool json);
/* Adds a table of the fusions with that root, if there are any. */
void list_fusions_of(registry *plugins, const char *root, text *out);

/* listing.c */
const char *list_operators(registry *plugins, listing_filter filter, bool json);
/* `spelling` is "Conv" or "com.acme::Smooth". Fails if no plugin provides it. */
const char *describe_operator(registry *plugins, const char *spelling, listing_filter filter,
                              bool json);

#endif
