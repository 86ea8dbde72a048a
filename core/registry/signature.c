/* Parses the signatures of plugin.h, and attribute lists in the same syntax. */
#include "registry/signature.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

typedef struct {
    const char *name;
    type_set *types; /* filled in when `where` is reached */
} variable;

typedef struct {
    context *ctx;
    const char *owner, *spelling, *at;
    LIST(variable) variables;
} parser;

static const char *const kind_names[] = {
    "undefined",      "float",      "int",        "string",  "tensor", "graph",
    "floats",         "ints",       "strings",    "tensors", "graphs", "sparse_tensor",
    "sparse_tensors", "type_proto", "type_protos"};

const char *attribute_kind_name(attribute_kind kind) {
    return kind_names[(size_t)kind < COUNT_OF(kind_names) ? kind : 0];
}

static void skip_space(parser *p) {
    while (isspace((unsigned char)*p->at))
        p->at++;
}

static OCC_NORETURN void expected(const parser *p, const char *what) {
    fail(p->ctx, "%s: expected %s at column %td of \"%s\"", p->owner, what, p->at - p->spelling + 1,
         printable(p->ctx, p->spelling));
}

static bool accept(parser *p, const char *symbol) {
    skip_space(p);
    if (strncmp(p->at, symbol, strlen(symbol)) != 0)
        return false;
    p->at += strlen(symbol);
    return true;
}

static void expect(parser *p, const char *symbol) {
    if (!accept(p, symbol))
        expected(p, format(p->ctx, "'%s'", symbol));
}

static void expect_end(parser *p) {
    skip_space(p);
    if (*p->at)
        expected(p, "the end");
}

/* For `for (bool first = true; has_item(p, &first, ")");)`, after the opening bracket. */
static bool has_item(parser *p, bool *first, const char *closer) {
    if (accept(p, closer))
        return false;
    if (!*first && !accept(p, ","))
        expected(p, format(p->ctx, "',' or '%s'", closer));
    *first = false;
    return true;
}

static const char *parse_name(parser *p) {
    skip_space(p);
    const char *start = p->at;
    while (isalnum((unsigned char)*p->at) || *p->at == '_')
        p->at++;
    if (p->at == start)
        expected(p, "a name");
    return duplicate(p->ctx, start, (size_t)(p->at - start));
}

/* Attributes ----------------------------------------------------------------------------------- */

static int64_t parse_int(parser *p) {
    char *end;
    errno = 0;
    int64_t number = strtoll(p->at, &end, 10);
    if (end == p->at || errno)
        expected(p, "a whole number");
    p->at = end;
    return number;
}

static float parse_float(parser *p) {
    char *end;
    float number = strtof(p->at, &end);
    if (end == p->at)
        expected(p, "a number");
    p->at = end;
    return number;
}

static const char *parse_string(parser *p) {
    text string = {.ctx = p->ctx};
    expect(p, "\"");
    for (; *p->at && *p->at != '"'; p->at++) {
        p->at += *p->at == '\\' && p->at[1];
        text_add_char(&string, *p->at);
    }
    expect(p, "\"");
    return text_string(&string);
}

static attribute parse_value(parser *p, const char *name, attribute_kind kind) {
    LIST(int64_t) ints = {0};
    LIST(float) floats = {0};
    LIST(const char *) strings = {0};
    bool is_list = kind == ATTRIBUTE_INTS || kind == ATTRIBUTE_FLOATS || kind == ATTRIBUTE_STRINGS;
    if (is_list)
        expect(p, "[");
    int count = 0;
    for (bool first = true; is_list ? has_item(p, &first, "]") : count == 0; count++) {
        if (kind == ATTRIBUTE_INT || kind == ATTRIBUTE_INTS)
            PUSH(p->ctx, ints, parse_int(p));
        else if (kind == ATTRIBUTE_FLOAT || kind == ATTRIBUTE_FLOATS)
            PUSH(p->ctx, floats, parse_float(p));
        else if (kind == ATTRIBUTE_STRING || kind == ATTRIBUTE_STRINGS)
            PUSH(p->ctx, strings, parse_string(p));
        else
            expected(p, format(p->ctx, "no value for a %s", attribute_kind_name(kind)));
    }
    return (attribute){
        name, kind, count, .ints = ints.at, .floats = floats.at, .strings = strings.at};
}

static attribute_kind parse_kind(parser *p) {
    skip_space(p);
    const parser before = *p;
    const char *name = parse_name(p);
    for (attribute_kind kind = ATTRIBUTE_FLOAT; kind <= ATTRIBUTE_TYPE_PROTOS; kind++)
        if (!strcmp(kind_names[kind], name))
            return kind;
    expected(&before, "a kind of attribute");
}

static attribute_rule parse_attribute_rule(parser *p) {
    attribute_rule rule = {.name = parse_name(p)};
    bool optional = accept(p, "?");
    expect(p, ":");
    rule.kind = parse_kind(p);
    if (accept(p, "=")) {
        attribute fallback = parse_value(p, rule.name, rule.kind);
        rule.fallback = duplicate(p->ctx, &fallback, sizeof fallback);
    }
    rule.required = !optional && !rule.fallback;
    return rule;
}

static const attribute_rule *parse_attribute_name(parser *p, const signature *rules) {
    skip_space(p);
    const parser before = *p;
    const char *name = parse_name(p);
    EACH (rule, rules->attributes)
        if (!strcmp(rule->name, name))
            return rule;
    expected(&before, "one of the operator's attributes");
}

attribute_list parse_attributes(context *ctx, const char *owner, const signature *rules,
                                const char *spelling) {
    parser p = {.ctx = ctx, .owner = owner, .spelling = spelling, .at = spelling};
    attribute_list attributes = {0};
    if (accept(&p, "<")) {
        for (bool first = true; has_item(&p, &first, ">");) {
            const attribute_rule *rule = parse_attribute_name(&p, rules);
            expect(&p, "=");
            PUSH(ctx, attributes, parse_value(&p, rule->name, rule->kind));
        }
    }
    expect_end(&p);
    return attributes;
}

/* Types ---------------------------------------------------------------------------------------- */

static uint64_t parse_element_type(parser *p) {
    skip_space(p);
    const parser before = *p;
    const char *name = parse_name(p);
    if (!strcmp(name, "any"))
        return (UINT64_C(2) << OCC_LAST_TENSOR_TYPE) - 2;
    if (!occ_type_named(name))
        expected(&before, "a type");
    return UINT64_C(1) << occ_type_named(name);
}

static void parse_alternatives(parser *p, type_set *types, bool in_optional, bool in_sequence) {
    do {
        if (!in_optional && !in_sequence && accept(p, "optional(")) {
            parse_alternatives(p, types, true, false);
            expect(p, ")");
        } else if (!in_sequence && accept(p, "seq(")) {
            parse_alternatives(p, types, in_optional, true);
            expect(p, ")");
        } else if (accept(p, "map(")) {
            parse_element_type(p);
            expect(p, ",");
            parse_element_type(p);
            expect(p, ")");
            *(in_sequence ? &types->map_sequences : &types->maps) = true;
        } else if (in_optional) {
            *(in_sequence ? &types->optional_sequences : &types->optional_tensors) |=
                parse_element_type(p);
        } else {
            *(in_sequence ? &types->sequences : &types->tensors) |= parse_element_type(p);
        }
    } while (accept(p, "|"));
}

static void parse_types(parser *p, type_set *types) {
    skip_space(p);
    const char *start = p->at;
    parse_alternatives(p, types, false, false);
    const char *end = p->at;
    while (isspace((unsigned char)end[-1]))
        end--;
    types->spelling = duplicate(p->ctx, start, (size_t)(end - start));
    if (!strcmp(types->spelling, "any")) {
        types->sequences = types->optional_tensors = types->optional_sequences = types->tensors;
        types->maps = types->map_sequences = true;
    }
}

static type_set *variable_named(parser *p, const char *name) {
    EACH (each, p->variables)
        if (!strcmp(each->name, name))
            return each->types;
    variable fresh = {name, NEW(p->ctx, type_set)};
    PUSH(p->ctx, p->variables, fresh);
    return fresh.types;
}

static bool is_at_variable(const parser *p) {
    parser ahead = *p;
    const char *name = parse_name(&ahead);
    return !occ_type_named(name) && strcmp(name, "any") != 0 && *ahead.at != '(';
}

static operand_rule parse_operand(parser *p) {
    operand_rule rule = {.name = parse_name(p)};
    rule.optional = accept(p, "?");
    rule.variadic = accept(p, "...");
    expect(p, ":");
    bool each_its_own = accept(p, "~");
    if (is_at_variable(p)) {
        rule.types = variable_named(p, parse_name(p));
        rule.shares_type = !each_its_own;
    } else {
        type_set *types = NEW(p->ctx, type_set);
        parse_types(p, types);
        rule.types = types;
    }
    return rule;
}

static operand_rules parse_operands(parser *p) {
    operand_rules rules = {0};
    expect(p, "(");
    for (bool first = true; has_item(p, &first, ")");) {
        if (rules.count && rules.at[rules.count - 1].variadic)
            expected(p, "no operand after one with '...'");
        PUSH(p->ctx, rules, parse_operand(p));
    }
    return rules;
}

static void parse_where(parser *p) {
    if (accept(p, "where")) {
        do {
            type_set *types = variable_named(p, parse_name(p));
            expect(p, ":");
            parse_types(p, types);
        } while (accept(p, ",") || accept(p, ";"));
    }
    expect_end(p);
    EACH (each, p->variables)
        if (!each->types->spelling)
            expected(p, format(p->ctx, "'where %s: ...'", each->name));
}

const signature *parse_signature(context *ctx, const char *owner, const char *spelling) {
    parser p = {.ctx = ctx, .owner = owner, .spelling = spelling, .at = spelling};
    signature *parsed = NEW(ctx, signature);
    if (accept(&p, "<"))
        for (bool first = true; has_item(&p, &first, ">");)
            PUSH(ctx, parsed->attributes, parse_attribute_rule(&p));
    parsed->inputs = parse_operands(&p);
    expect(&p, "->");
    parsed->outputs = parse_operands(&p);
    parse_where(&p);
    return parsed;
}
