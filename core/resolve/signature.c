/* Checks a node against its operator's signature, so that plugins need not. */
#include <limits.h>
#include <string.h>

#include "ir/compound.h"
#include "resolve/resolver.h"

static const attribute_rule *rule_named(const signature *rules, const char *name) {
    EACH (rule, rules->attributes)
        if (!strcmp(rule->name, name))
            return rule;
    return NULL;
}

static void check_attribute(occ_node *node, const signature *rules, const attribute *given) {
    const char *name = printable(node->program->ctx, given->name);
    const attribute_rule *rule = rule_named(rules, given->name);
    if (!rule && !strncmp(name, "__", 2)) /* ONNX leaves these to tools */
        return;
    if (!rule)
        occ_refuse(node, "the operator has no attribute '%s' at this opset", name);
    if (given->reference)
        occ_refuse(node, "the attribute '%s' refers to a function's, but the node is in none",
                   name);
    if (find_attribute(&node->attributes, given->name) != given)
        occ_refuse(node, "the attribute '%s' is given twice", name);
    if (given->kind != rule->kind)
        occ_refuse(node, "the attribute '%s' must be of kind %s, but is of kind %s", name,
                   attribute_kind_name(rule->kind), attribute_kind_name(given->kind));
}

static void check_attributes(occ_node *node, const signature *rules) {
    EACH (given, node->attributes)
        check_attribute(node, rules, given);
    EACH (rule, rules->attributes) {
        if (find_attribute(&node->attributes, rule->name))
            continue;
        if (rule->required)
            occ_refuse(node, "the attribute '%s' is required", rule->name);
        if (rule->fallback)
            PUSH(node->program->ctx, node->attributes, *rule->fallback);
    }
}

static const operand_rule *rule_at(const operand_rules *rules, int position) {
    if ((size_t)position < rules->count)
        return &rules->at[position];
    return rules->count && rules->at[rules->count - 1].variadic ? &rules->at[rules->count - 1]
                                                                : NULL;
}

static bool is_given(const occ_node *node, bool is_input, int position) {
    return is_input ? occ_input(node, position) != NULL : occ_wants_output(node, position);
}

static void check_arity(occ_node *node, const operand_rules *rules, bool is_input) {
    const char *noun = is_input ? "input" : "output";
    int count = is_input ? node->input_count : node->output_count;
    for (int i = 0; i < count || (size_t)i < rules->count; i++) {
        const operand_rule *rule = rule_at(rules, i);
        bool given = is_given(node, is_input, i);
        if (!rule && given)
            occ_refuse(node, "has %d %ss, but the operator has at most %zu", count, noun,
                       rules->count);
        /* A list of operands of different types, as a loop has, may leave any of them out. */
        bool may_omit = !rule || (rule->variadic && i < count ? !is_input : rule->optional);
        if (!given && !may_omit)
            occ_refuse(node, "%s %d, '%s', is required", noun, i, rule->name);
    }
}

static bool accepts(const type_set *types, const occ_value *x) {
    switch (occ_form_of(x)) {
    case OCC_TENSOR: return types->tensors >> x->type & 1;
    case OCC_SEQUENCE: return types->sequences >> x->type & 1;
    case OCC_OPTIONAL:
        return (x->compound->content->compound ? types->optional_sequences
                                               : types->optional_tensors) >>
                   x->type &
               1;
    case OCC_MAP: return types->maps;
    default: return types->map_sequences;
    }
}

static void check_input_types(occ_node *node, const operand_rules *rules) {
    for (int i = 0; i < node->input_count; i++) {
        const occ_value *x = node->inputs[i];
        const operand_rule *rule = rule_at(rules, i);
        if (x && !accepts(rule->types, x))
            occ_refuse(node, "the input '%s' is %s, but must be %s", rule->name, occ_describe(x),
                       rule->types->spelling);
        for (int j = 0; x && rule->shares_type && j < i && (size_t)j < rules->count; j++) {
            const occ_value *other = node->inputs[j];
            if (other && rules->at[j].shares_type && rules->at[j].types == rule->types &&
                other->type != x->type)
                occ_refuse(node, "the inputs %s and %s must have the same type",
                           occ_describe(other), occ_describe(x));
        }
    }
}

void check_against(occ_node *node, const signature *rules) {
    check_attributes(node, rules);
    check_arity(node, &rules->inputs, true);
    check_arity(node, &rules->outputs, false);
    check_input_types(node, &rules->inputs);
}

/* Exporters use result types before the opset that allows them, such as integer constants. */
static bool newest_opset_accepts(const occ_node *node, int position) {
    const implementation *newest =
        find_operator(node->program->plugins, node->domain, node->op_type, INT_MAX);
    const operand_rule *rule = newest ? rule_at(&newest->signature->outputs, position) : NULL;
    return rule && accepts(rule->types, node->outputs[position]);
}

void check_outputs(occ_node *node, const signature *rules) {
    for (int i = 0; i < node->output_count; i++) {
        if (!occ_wants_output(node, i))
            continue;
        const operand_rule *rule = rule_at(&rules->outputs, i);
        const occ_value *y = node->outputs[i];
        if (!y)
            occ_refuse(node, "output %d, '%s', is not available with these attributes", i,
                       rule->name);
        if (!node->parent && !accepts(rule->types, y) && !newest_opset_accepts(node, i))
            occ_refuse(node, "the output '%s' would be of type %s, but must be %s", rule->name,
                       occ_type_name(y->type), rule->types->spelling);
    }
}
