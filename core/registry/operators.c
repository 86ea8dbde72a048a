#include "registry/operators.h"

#include <string.h>

#include "base/nearest.h"
#include "registry/module.h"

const char *plain_domain(const char *domain) {
    return domain && strcmp(domain, "ai.onnx") != 0 ? domain : "";
}

const char *full_name(context *ctx, const known_operator *op) {
    return *op->domain ? format(ctx, "%s::%s", op->domain, op->name) : op->name;
}

operator_name split_operator_name(context *ctx, const char *spelling) {
    const char *separator = strstr(spelling, "::");
    if (!separator)
        return (operator_name){"", spelling};
    return (operator_name){plain_domain(duplicate(ctx, spelling, (size_t)(separator - spelling))),
                           separator + 2};
}

known_operator *operator_named(const registry *plugins, const char *domain, const char *name) {
    known_operator *op = map_get(&plugins->operators->by_name, name);
    while (op && strcmp(op->domain, plain_domain(domain)) != 0)
        op = op->namesake;
    return op;
}

const char *nearest_operator(const registry *plugins, const char *typed) {
    context *ctx = plugins->ctx;
    const char *name = split_operator_name(ctx, typed).name;
    const known_operator *namesake = operator_named(plugins, "", name);
    namesake = namesake ? namesake : map_get(&plugins->operators->by_name, name);
    if (namesake)
        return full_name(ctx, namesake);
    nearest match = {.typed = typed};
    EACH (op, plugins->operators->all)
        consider_name(&match, full_name(ctx, *op));
    return match.best;
}

static known_operator *operator_for(registry *plugins, const occ_schema *schema) {
    struct operator_table *table = plugins->operators;
    known_operator *op = operator_named(plugins, schema->domain, schema->name);
    if (op)
        return op;
    op = NEW(plugins->ctx, known_operator);
    op->domain = plain_domain(schema->domain);
    op->name = schema->name;
    op->namesake = map_get(&table->by_name, op->name);
    map_put(plugins->ctx, &table->by_name, op->name, op);
    PUSH(plugins->ctx, table->all, op);
    return op;
}

static void check_entry(context *ctx, claim fresh) {
    const occ_schema *schema = fresh.entry->schema;
    if (!schema->name || !*schema->name)
        refuse_module(ctx, fresh.from->path, "one of its schemas has no name");
    if (!schema->signature && !schema->versions)
        refuse_module(ctx, fresh.from->path, "the schema of %s has no signature", schema->name);
    if (!fresh.entry->define == !fresh.entry->elementwise)
        refuse_module(ctx, fresh.from->path, "%s must set one of 'define' and 'elementwise'",
                      schema->name);
}

void add_claim(registry *plugins, claim fresh) {
    context *ctx = plugins->ctx;
    check_entry(ctx, fresh);
    known_operator *op = operator_for(plugins, fresh.entry->schema);
    EACH (rival, op->claims)
        if (rival->from->folder == fresh.from->folder && rival->entry->since == fresh.entry->since)
            refuse_module(ctx, fresh.from->path,
                          "it claims %s from opset %d, and so does %s\n"
                          "hint: to override an operator, put the plugin in a folder of its own",
                          full_name(ctx, op), fresh.entry->since,
                          printable(ctx, rival->from->path));

    PUSH(ctx, op->claims, fresh);
    claim *place = &op->claims.at[op->claims.count - 1];
    for (; place > op->claims.at && place[-1].from->folder == fresh.from->folder &&
           place[-1].entry->since < fresh.entry->since;
         place--)
        *place = place[-1];
    *place = fresh;
}

const char *spelling_at(const occ_schema *schema, int64_t opset) {
    const char *spelling = schema->signature;
    for (const occ_version *v = schema->versions; v && v->since && v->since <= opset; v++)
        spelling = v->signature;
    return spelling;
}

bool claim_applies(const known_operator *op, const claim *candidate, int64_t opset) {
    const occ_operator *entry = candidate->entry;
    if (entry->since > opset || !spelling_at(entry->schema, opset))
        return false;
    EACH (other, op->claims)
        if (other->from == candidate->from && other->entry->since > entry->since &&
            other->entry->since <= opset)
            return false;
    return true;
}

int newest_opset_of(const registry *plugins, const char *domain, const char *op_type) {
    const known_operator *op = operator_named(plugins, domain, op_type);
    int newest = 0;
    for (size_t i = 0; op && i < op->claims.count; i++) {
        const occ_operator *entry = op->claims.at[i].entry;
        int last = entry->since > 1 ? entry->since : 1;
        for (const occ_version *v = entry->schema->versions; v && v->since; v++)
            last = v->signature && v->since > last ? v->since : last;
        newest = last > newest ? last : newest;
    }
    return newest;
}

static const signature *signature_at(registry *plugins, const known_operator *op,
                                     const claim *chosen, int64_t opset) {
    context *ctx = plugins->ctx;
    const char *spelling = spelling_at(chosen->entry->schema, opset);
    const signature *parsed = map_get_pointer(&plugins->operators->signatures, spelling);
    if (!parsed) {
        const char *owner = format(ctx, "the signature of %s in %s", full_name(ctx, op),
                                   printable(ctx, chosen->from->path));
        parsed = parse_signature(ctx, owner, spelling);
        map_put_pointer(ctx, &plugins->operators->signatures, spelling, parsed);
    }
    return parsed;
}

const implementation *find_operator(registry *plugins, const char *domain, const char *op_type,
                                    int64_t opset) {
    known_operator *op = operator_named(plugins, domain, op_type);
    if (!op)
        return NULL;
    EACH (earlier, op->answers)
        if (earlier->opset == opset)
            return earlier->best;

    const implementation *best = NULL;
    for (size_t i = op->claims.count; i-- > 0;) {
        const claim *each = &op->claims.at[i];
        if (!claim_applies(op, each, opset))
            continue;
        implementation *better = NEW(plugins->ctx, implementation);
        *better =
            (implementation){each->entry, signature_at(plugins, op, each, opset), each->from, best};
        best = better;
    }
    PUSH(plugins->ctx, op->answers, ((answer){opset, best}));
    return best;
}
