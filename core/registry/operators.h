/* The table of which module claims which operator. Only the registry uses this. */
#ifndef ONNXCC_OPERATORS_H
#define ONNXCC_OPERATORS_H

#include "registry/registry.h"

typedef struct {
    const occ_operator *entry;
    const module *from;
} claim;

typedef struct {
    int64_t opset;
    const implementation *best;
} answer;

typedef struct known_operator {
    const char *domain, *name;
    LIST(claim) claims; /* by folder, then newest first */
    LIST(answer) answers;
    struct known_operator *namesake; /* in another domain */
} known_operator;

struct operator_table {
    map by_name;
    LIST(known_operator *) all;
    map signatures; /* by the address of their spelling */
};

/* Claims must come in folder order. */
void add_claim(registry *plugins, claim fresh);
known_operator *operator_named(const registry *plugins, const char *domain, const char *name);
/* "Relu", "com.acme::Smooth" */
const char *full_name(context *ctx, const known_operator *op);
/* The full name of the operator that someone who typed this probably meant, or NULL. */
const char *nearest_operator(const registry *plugins, const char *typed);
/* "" for each spelling of the default domain. */
const char *plain_domain(const char *domain);
bool claim_applies(const known_operator *op, const claim *candidate, int64_t opset);
/* Its signature; NULL if the operator does not exist at that opset. */
const char *spelling_at(const occ_schema *schema, int64_t opset);

/* options.c */
void add_option(registry *plugins, const occ_option *entry, const module *from);

#endif
