/* Operands are joined from left to right, each by a MatMul where the two have an axis to sum over.
 */
#include <string.h>

#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* A letter is its own label. The axes of an ellipsis count down from LAST_UNNAMED, which is the
 * last of them, so that sorted labels are in the order of an implicit result. */
enum { LAST_UNNAMED = OCC_MAX_RANK, LABELS = 'z' + 1, LONGEST_TERM = 2 * OCC_MAX_RANK };

typedef struct {
    char labels[LONGEST_TERM + 1];
    occ_value *value;
} term;

typedef struct {
    occ_node *node;
    const char *text; /* what is still to be read */
    occ_expr *sizes[LABELS];
    int uses[LABELS]; /* by the result and by the operands that have not been joined yet */
    int unnamed;      /* the axes that an ellipsis stands for, if for any */
} equation;

static OCC_NORETURN void refuse_equation(const equation *self, const char *fault) {
    occ_refuse(self->node, "the equation '%s' %s", occ_attr_string(self->node, "equation"), fault);
}

static bool takes(equation *self, const char *token) {
    self->text += strspn(self->text, " ");
    bool is_next = !strncmp(self->text, token, strlen(token));
    self->text += is_next ? strlen(token) : 0;
    return is_next;
}

static void add_label(const equation *self, term *to, int label) {
    size_t count = strlen(to->labels);
    if (count == LONGEST_TERM)
        refuse_equation(self, "has a term with too many axes");
    to->labels[count] = (char)label;
}

static int read_letters(equation *self, term *into) {
    int count = 0;
    for (; takes(self, "") && (*self->text | ' ') >= 'a' && (*self->text | ' ') <= 'z'; count++)
        add_label(self, into, *self->text++);
    return count;
}

/* `x` is NULL for the result. */
static term read_term(equation *self, occ_value *x) {
    term front = {.value = x}, back = {0};
    int letters = read_letters(self, &front), unnamed = 0;
    if (takes(self, "...")) {
        letters += read_letters(self, &back);
        unnamed = x ? occ_rank(x) - letters : self->unnamed;
    }
    if (x && (unnamed < 0 || letters + unnamed != occ_rank(x)))
        refuse_equation(self, occ_format(self->node, "gives %s to %s",
                                         occ_plural(self->node, letters, "axis", "axes"),
                                         occ_describe(x)));
    if (unnamed > 0 && self->unnamed > 0 && unnamed != self->unnamed)
        refuse_equation(self, occ_format(self->node,
                                         "has ellipses for %d and for %d axes, but they must agree",
                                         self->unnamed, unnamed));
    self->unnamed = unnamed > self->unnamed ? unnamed : self->unnamed;
    for (int i = unnamed - 1; i >= 0; i--)
        add_label(self, &front, LAST_UNNAMED - i);
    for (const char *label = back.labels; *label; label++)
        add_label(self, &front, *label);
    return front;
}

static void count_uses(equation *self, const term *of, int change) {
    for (const char *label = of->labels; *label; label++)
        self->uses[(int)*label] += change;
}

static void note_sizes(equation *self, const term *operand) {
    for (int axis = 0; operand->labels[axis]; axis++) {
        const char *first = strchr(operand->labels, operand->labels[axis]);
        occ_expr *size = occ_dim(operand->value, axis), **known = &self->sizes[(int)*first];
        occ_require(self->node,
                    occ_equal(size, occ_dim(operand->value, (int)(first - operand->labels))),
                    "the axes of %s that share the letter %c differ in size",
                    occ_describe(operand->value), *first);
        *known = *known ? occ_broadcast_shapes(self->node, OCC_AXES(*known), OCC_AXES(size)).at[0]
                        : size;
    }
}

static term read_result(equation *self) {
    term result = {0};
    if (takes(self, "->"))
        result = read_term(self, NULL);
    else
        for (int label = 1; label < LABELS; label++)
            if (self->uses[label] == 1 || (self->uses[label] && label <= LAST_UNNAMED))
                add_label(self, &result, label);
    if (takes(self, "") && *self->text)
        refuse_equation(
            self, occ_format(self->node, "should have %s and a result, but goes on with '%s'",
                             occ_plural(self->node, occ_input_count(self->node), "term", "terms"),
                             self->text));
    for (const char *label = result.labels; *label; label++)
        if (!self->sizes[(int)*label] || strchr(label + 1, *label))
            refuse_equation(
                self,
                occ_format(self->node,
                           "has %c in its result, which must be there once and in an operand too",
                           *label));
    return result;
}

static occ_shape shape_of(const equation *self, const char *labels) {
    occ_shape shape = {0};
    for (; *labels; labels++)
        occ_append(&shape, self->sizes[(int)*labels]);
    return shape;
}

/* The product of the terms, with the axes `labels` and summed over all others. */
static occ_value *projected(const equation *self, int count, const term terms[],
                            const char *labels) {
    occ_expr *variables[LABELS] = {0}, *product = NULL;
    occ_index at = occ_index_over(self->node, shape_of(self, labels)), over = {0};
    for (int axis = 0; axis < at.rank; axis++)
        variables[(int)labels[axis]] = at.at[axis];
    for (int i = 0; i < count; i++) {
        occ_index from = {0};
        for (const char *label = terms[i].labels; *label; label++) {
            occ_expr **variable = &variables[(int)*label];
            if (!*variable)
                occ_append(
                    &over,
                    *variable =
                        occ_index_over(self->node, OCC_AXES(self->sizes[(int)*label])).at[0]);
            occ_append(&from, *variable);
        }
        occ_expr *factor = occ_load_broadcast(terms[i].value, from);
        product = product ? occ_mul(product, factor) : factor;
    }
    return occ_formula(self->node, at, occ_sum(over, product));
}

/* The labels of `a`, once each, that `b` has or lacks, and that are needed later or are not. */
static const char *labels_where(const equation *self, const term *a, const term *b, bool shared,
                                bool needed) {
    term found = {0};
    for (const char *label = a->labels; *label; label++)
        if (!strchr(found.labels, *label) && !strchr(b->labels, *label) != shared &&
            (self->uses[(int)*label] > 0) == needed)
            add_label(self, &found, *label);
    return occ_format(self->node, "%s", found.labels);
}

static occ_value *as_matrices(const equation *self, const term *x, const char *batch,
                              const char *rows, const char *columns) {
    occ_node *node = self->node;
    occ_shape matrix = OCC_AXES(occ_product(node, shape_of(self, rows)),
                                occ_product(node, shape_of(self, columns)));
    occ_value *arranged = projected(self, 1, x, occ_format(node, "%s%s%s", batch, rows, columns));
    return occ_reshaped(node, arranged, occ_join(shape_of(self, batch), matrix));
}

static term joined(const equation *self, const term *a, const term *b) {
    const char *batch = labels_where(self, a, b, true, true),
               *summed = labels_where(self, a, b, true, false);
    const char *rows = labels_where(self, a, b, false, true),
               *columns = labels_where(self, b, a, false, true);
    term result = {0};
    for (const char *label = occ_format(self->node, "%s%s%s", batch, rows, columns); *label;
         label++)
        add_label(self, &result, *label);
    if (!*summed || (!*rows && !*columns) || occ_type_bits(occ_type_of(a->value)) < 32) {
        result.value = projected(self, 2, (const term[]){*a, *b}, result.labels);
        return result;
    }
    occ_value *product =
        occ_build(self->node, "MatMul", 13, as_matrices(self, a, batch, rows, summed),
                  as_matrices(self, b, batch, summed, columns));
    result.value = occ_reshaped(self->node, product, shape_of(self, result.labels));
    return result;
}

static void einsum(occ_node *node) {
    equation self = {.node = node, .text = occ_attr_string(node, "equation")};
    int count = occ_input_count(node);
    term *operands = occ_allocate(node, (size_t)count, sizeof *operands);
    for (int i = 0; i < count; i++) {
        if (i > 0 && !takes(&self, ","))
            refuse_equation(
                &self,
                occ_format(node, "needs a term of letters for each of the %d inputs", count));
        operands[i] = read_term(&self, working_input(node, i));
        note_sizes(&self, &operands[i]);
        count_uses(&self, &operands[i], 1);
    }
    term result = read_result(&self), total = operands[0];
    count_uses(&self, &result, 1);
    count_uses(&self, &total, -1);
    for (int i = 1; i < count; i++) {
        count_uses(&self, &operands[i], -1);
        total = joined(&self, &total, &operands[i]);
    }
    set_rounded_output(node, 0, projected(&self, 1, &total, result.labels));
}

OCC_PLUGIN({.schema = &onnx_Einsum, .since = 12, .define = einsum})
