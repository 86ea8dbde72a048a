/* Which opsets each operator is provided for, in words, as a table and as JSON. */
#include "registry/listing.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "registry/operators.h"

enum { NO_END = INT_MAX };

/* A run of opsets for which one module wins. */
typedef struct {
    int first, last;
    const char *module_path;
} span;
typedef LIST(span) span_list;

static int earlier_change(int candidate, int after, int best) {
    return candidate > after && candidate < best ? candidate : best;
}

/* The next opset at which an entry or a version of a schema begins. */
static int next_change(const known_operator *op, int after) {
    int next = NO_END;
    EACH (each, op->claims) {
        next = earlier_change(each->entry->since, after, next);
        for (const occ_version *v = each->entry->schema->versions; v && v->since; v++)
            next = earlier_change(v->since, after, next);
    }
    return next;
}

static const char *winner(const known_operator *op, int opset) {
    EACH (each, op->claims)
        if (claim_applies(op, each, opset))
            return each->from->path;
    return NULL;
}

static span_list spans_of(context *ctx, const known_operator *op) {
    span_list spans = {0};
    const char *previous = NULL;
    for (int first = 1, next; first != NO_END; first = next) {
        next = next_change(op, first);
        span fresh = {first, next == NO_END ? NO_END : next - 1, winner(op, first)};
        if (previous && fresh.module_path == previous)
            spans.at[spans.count - 1].last = fresh.last;
        else if (fresh.module_path)
            PUSH(ctx, spans, fresh);
        previous = fresh.module_path;
    }
    return spans;
}

const char *other_opsets(registry *plugins, const char *domain, const char *op_type,
                         int64_t opset) {
    const known_operator *op = operator_named(plugins, domain, op_type);
    span_list spans = op ? spans_of(plugins->ctx, op) : (span_list){0};
    EACH (each, spans)
        if (each->first > opset)
            return format(plugins->ctx, "provided from opset %d", each->first);
    if (!spans.count)
        return NULL;
    return format(plugins->ctx, "provided up to opset %d", spans.at[spans.count - 1].last);
}

static int by_domain_and_name(const void *left, const void *right) {
    const known_operator *a = *(known_operator *const *)left, *b = *(known_operator *const *)right;
    int order = strcmp(a->domain, b->domain);
    return order ? order : strcmp(a->name, b->name);
}

static const char *show_span(context *ctx, span opsets) {
    return opsets.last == NO_END         ? format(ctx, "%d+", opsets.first)
           : opsets.last == opsets.first ? format(ctx, "%d", opsets.first)
                                         : format(ctx, "%d-%d", opsets.first, opsets.last);
}

static bool passes(span opsets, listing_filter filter) {
    return !filter.opset || (filter.opset >= opsets.first && filter.opset <= opsets.last);
}

static void add_row(text *out, const known_operator *op, span opsets) {
    context *ctx = out->ctx;
    text_printf(out, "%-40s %-7s %s\n", printable(ctx, full_name(ctx, op)), show_span(ctx, opsets),
                printable(ctx, opsets.module_path));
}

static json_t *json_row(context *ctx, const known_operator *op, span opsets) {
    return json_pack("{so so si so so}", "domain", json_text(ctx, op->domain), "name",
                     json_text(ctx, op->name), "first_opset", opsets.first, "last_opset",
                     opsets.last == NO_END ? json_null() : json_integer(opsets.last), "plugin",
                     json_text(ctx, opsets.module_path));
}

const char *list_operators(registry *plugins, listing_filter filter, bool json) {
    context *ctx = plugins->ctx;
    const char *domain = filter.domain;
    text out = {.ctx = ctx};
    struct operator_table *table = plugins->operators;
    if (table->all.count)
        qsort(table->all.at, table->all.count, sizeof(known_operator *), by_domain_and_name);
    json_t *array = json ? json_root(ctx, json_array()) : NULL;
    if (!json)
        text_printf(&out, "%-40s %-7s %s\n", "operator", "opsets", "plugin");

    int64_t listed = 0;
    EACH (op, table->all) {
        /* A model cannot use the internal ones, so they are listed only on request. */
        if (domain ? strcmp((*op)->domain, plain_domain(domain)) != 0
                   : !strcmp((*op)->domain, "onnxcc"))
            continue;
        span_list spans = spans_of(ctx, *op);
        int rows = 0;
        EACH (each, spans) {
            if (!passes(*each, filter))
                continue;
            if (json)
                json_push(ctx, array, json_row(ctx, *op, *each));
            else
                add_row(&out, *op, *each);
            rows++;
        }
        listed += rows > 0;
    }
    text_printf(&out, "%s\n",
                json ? json_print(ctx, array) : plural(ctx, listed, "operator", "operators"));
    return text_string(&out);
}

/* A run of opsets in which one module offers one signature, whether it is asked first or not. */
typedef struct {
    span opsets;
    const char *signature;
} offer;
typedef LIST(offer) offer_list;

static void add_offers(context *ctx, const known_operator *op, const module *from,
                       offer_list *offers) {
    const char *previous = NULL;
    for (int first = 1, next; first != NO_END; first = next) {
        next = next_change(op, first);
        offer fresh = {{first, next == NO_END ? NO_END : next - 1, from->path}, NULL};
        EACH (each, op->claims)
            if (each->from == from && claim_applies(op, each, first))
                fresh.signature = spelling_at(each->entry->schema, first);
        if (previous && fresh.signature && !strcmp(previous, fresh.signature))
            offers->at[offers->count - 1].opsets.last = fresh.opsets.last;
        else if (fresh.signature)
            PUSH(ctx, *offers, fresh);
        previous = fresh.signature;
    }
}

static const known_operator *operator_spelled(registry *plugins, const char *spelling,
                                              const char *domain) {
    context *ctx = plugins->ctx;
    operator_name name = split_operator_name(ctx, spelling);
    const known_operator *op =
        operator_named(plugins, domain && !*name.domain ? domain : name.domain, name.name);
    if (op)
        return op;
    const char *meant = nearest_operator(plugins, spelling);
    fail(ctx, "'%s' is no operator that a plugin provides, and no file%s", printable(ctx, spelling),
         meant ? suggestion(ctx, meant) : "\nhint: 'onnxcc ops' lists the operators");
}

const char *describe_operator(registry *plugins, const char *spelling, listing_filter filter,
                              bool json) {
    context *ctx = plugins->ctx;
    const known_operator *op = operator_spelled(plugins, spelling, filter.domain);
    offer_list offers = {0};
    EACH (from, plugins->modules)
        add_offers(ctx, op, *from, &offers);

    json_t *array = json_root(ctx, json_array());
    text out = {.ctx = ctx};
    const char *path = NULL, *name = full_name(ctx, op);
    EACH (each, offers) {
        if (!passes(each->opsets, filter))
            continue;
        json_put(ctx, json_push(ctx, array, json_row(ctx, op, each->opsets)), "signature",
                 json_text(ctx, each->signature));
        if (each->opsets.module_path != path)
            text_printf(&out, "%s%s, from %s\n", path ? "\nthen " : "", printable(ctx, name),
                        printable(ctx, each->opsets.module_path));
        path = each->opsets.module_path;
        text_printf(&out, "  opset %-7s %s\n", show_span(ctx, each->opsets), each->signature);
    }
    if (!path)
        fail(ctx, "no plugin provides %s at opset %lld", printable(ctx, name),
             (long long)filter.opset);
    list_fusions_of(plugins, name, &out);
    return json ? json_print(ctx, array) : text_string(&out);
}
