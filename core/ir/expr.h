/* The inside of an expression, and what the core does with expressions beyond the public API. */
#ifndef ONNXCC_IR_EXPR_H
#define ONNXCC_IR_EXPR_H

#include <onnxcc/kernel.h>

#include "base/list.h"
#include "base/text.h"
#include "ir/scalar.h"

typedef struct program program;
typedef struct symbol symbol;

typedef enum {
    EXPR_CONSTANT,
    EXPR_SYMBOL,
    EXPR_INDEX,   /* (extent); `constant` is a serial number */
    EXPR_SUM,     /* of sizes: constant + factors[i] * operands[i], in order of id */
    EXPR_PRODUCT, /* of sizes, in order of id */
    EXPR_UNARY,   /* the kinds from here on do real work */
    EXPR_BINARY,
    EXPR_SELECT,
    EXPR_CAST,
    EXPR_BITCAST,
    EXPR_LOAD,    /* of `value`, with an operand for each axis */
    EXPR_ELEMENT, /* of the stored `value`, at (offset); what a load becomes once layouts are known
                   */
    EXPR_STRIDE,  /* of `value`, along the axis `constant` */
    EXPR_REDUCE,  /* (index, element) */
    EXPR_CHECK,   /* (index, extent) */
    EXPR_APPLY    /* of `kernel` */
} expr_kind;

/* What an expression has anywhere within it. */
enum {
    HAS_LOAD = 1 << 0,
    HAS_INDEX = 1 << 1,
    HAS_SYMBOL = 1 << 2,
    HAS_DATA_SYMBOL = 1 << 3,
    HAS_CHECK = 1 << 4,
    HAS_REDUCE = 1 << 5,
    HAS_HAZARD =
        1 << 6, /* a check, or a load that may be out of range: not to be evaluated early */
    HAS_RELATION = 1 << 7, /* parts whose ranges depend on each other */
    HAS_STRIDE = 1 << 8,
    HAS_DIVISION = 1 << 9 /* of a size that has an index */
};

/* There may be millions, so it is kept small, with what every walk reads at the front. */
struct occ_expr {
    uint64_t visited; /* by which walk */
    uint32_t id;      /* above those of its operands */
    uint16_t flags;
    uint16_t depth;
    bool is_exact; /* an integer that cannot have wrapped; a narrow float that needs no rounding */
    bool
        is_length; /* a size that the run's first checks keep from being negative, whatever `low` */

    /* These are its identity. */
    expr_kind kind : 8;
    occ_op op : 8;
    occ_type type : 8;
    int count;
    occ_expr *const *operands;
    union {
        symbol *symbol;
        occ_value *value;
        const occ_kernel *kernel;
        const int64_t *factors;
    };
    scalar constant; /* for a load: whether its index may be out of range */

    program *program;
    int64_t low, high; /* of an integer or bool. For a float, low is 0 if it is never negative */
    double estimate;
    union { /* what the walk that visited it found */
        occ_expr *rewritten;
        uint64_t free_variables; /* a bit for each */
    };
    occ_expr *first_user, *next_user; /* see intern */
};

typedef LIST(occ_expr *) expr_list;

typedef struct {
    occ_expr **exprs;
    uint32_t *hashes;
    size_t count, capacity;
} expr_table;

/* intern.c: the one expression with this identity. It is not simplified. */
occ_expr *intern(program *owner, const occ_expr *draft);
occ_expr *intern_node(expr_kind kind, occ_op op, occ_type type, int count,
                      occ_expr *const operands[]);
occ_expr *constant_expr(program *owner, occ_type type, scalar value);
occ_expr *size_expr(program *owner, int64_t number);
occ_expr *bool_expr(program *owner, bool truth);
occ_expr *new_index(occ_expr *extent);
/* The same variable, once its extent has been rewritten. */
occ_expr *index_with_extent(occ_expr *index, occ_expr *extent);
/* Of an index variable; the constant 0 stands for one with a single value. */
occ_expr *extent_of(occ_expr *index);

/* constant.c */
occ_expr *lowest_expr(program *owner, occ_type type);
occ_expr *highest_expr(program *owner, occ_type type);

/* index.c */
occ_expr *product_of_sizes(program *owner, int count, occ_expr *const sizes[]);

/* range.c: fills in low, high, is_exact and estimate. */
void find_range(occ_expr *fresh);

/* simplify.c */
occ_expr *reduce_over(occ_op op, occ_expr *index, occ_expr *element);
occ_expr *reduction_identity(occ_op op, occ_expr *element);
/* Short sums within a float sum add straight to its total. This is the most terms that one of its
 * iterations adds, and is 1 where the inner sum has a total of its own. */
int64_t terms_per_iteration(const occ_expr *sum);

/* kernel.c */
enum { MOST_KERNEL_OPERANDS = 32 };
void check_argument_count(program *owner, const occ_kernel *kernel, int count);
bool kernel_can_fail(const occ_kernel *kernel);
/* A number as the kernel's parameter at `position` takes it. */
occ_word kernel_word(const occ_kernel *kernel, int position, occ_type type, scalar number);
/* The value of an EXPR_APPLY, given those of its operands. */
scalar apply_kernel(const occ_expr *call, const scalar arguments[]);

/* polynomial.c: sizes are kept as sums of products of atoms. */
occ_expr *size_add_scaled(occ_expr *a, occ_expr *b, int64_t factor);
occ_expr *weighted_sum(program *owner, int64_t constant, int count, occ_expr *const sizes[],
                       const int64_t factors[]);
occ_expr *size_multiply(occ_expr *a, occ_expr *b);
typedef struct {
    int64_t factor;
    occ_expr *monomial; /* an atom or a product of atoms */
} term;
int term_count(const occ_expr *size);
term term_at(occ_expr *size, int position);
int64_t constant_term(const occ_expr *size);
int atom_count(const occ_expr *monomial);
occ_expr *atom_at(occ_expr *monomial, int position);
/* NULL unless it divides exactly. */
occ_expr *monomial_quotient(occ_expr *monomial, occ_expr *divisor);
/* Writes `size` as slope * atom + rest. False if the atom is raised to a power. */
bool split_linear(occ_expr *size, occ_expr *atom, occ_expr **slope, occ_expr **rest);

/* size.c */
/* The greatest common divisor, which is never negative. */
int64_t common_factor(int64_t a, int64_t b);
occ_expr *size_binary(occ_op op, occ_expr *a, occ_expr *b);
/* Puts quotients and remainders back together, where that leaves fewer of them. */
occ_expr *recombine(occ_expr *size);

/* prove.c: false means "not shown". */
bool proves_not_negative(occ_expr *size);
bool proves_at_most(occ_expr *a, occ_expr *b);
bool proves_within(occ_expr *index, occ_expr *extent);

/* show.c */
typedef struct expr_printer {
    text *out;
    /* Sees each expression first, and says whether it has printed it. With none, casts and deep
     * parts are left out, as suits a message. */
    bool (*print_own)(struct expr_printer *self, occ_expr *x);
    void *state;
} expr_printer;
void print_expr(expr_printer *self, occ_expr *x);
/* The same without asking `print_own` of `x` itself. */
void print_operation(expr_printer *self, occ_expr *x);

/* rewrite.c */
typedef struct rewriter {
    /* Sees each expression before its operands, and gives its replacement, or NULL to go on. */
    occ_expr *(*replace)(struct rewriter *self, occ_expr *x);
    unsigned
        only_with; /* expressions with none of these flags are left alone; 0 for no such test */
    void *state;
    uint64_t walk;
} rewriter;
occ_expr *rewrite(rewriter *self, occ_expr *x);
/* `x` with each operand rewritten, and simplified again. */
occ_expr *rewrite_operands(rewriter *self, occ_expr *x);
occ_expr *substitute(occ_expr *x, int count, occ_expr *const from[], occ_expr *const to[]);

typedef struct visitor {
    /* Sees each distinct expression once, and says whether to look inside it. Walks do not nest. */
    bool (*see)(struct visitor *self, occ_expr *x);
    void *state;
    uint64_t walk;
} visitor;
void visit(visitor *self, occ_expr *x);
bool mentions(occ_expr *x, const occ_expr *part);
/* The index variables that no reduction within `x` binds. */
expr_list free_indices(occ_expr *x);
bool depends_on_index(occ_expr *x);

/* Known before the run starts: made of constants and the caller's dimensions alone. */
static inline bool is_static(const occ_expr *x) {
    return !(x->flags & (HAS_LOAD | HAS_INDEX | HAS_DATA_SYMBOL | HAS_STRIDE));
}

static inline bool is_op(const occ_expr *x, occ_op op) {
    return (x->kind == EXPR_BINARY || x->kind == EXPR_UNARY) && x->op == op;
}

static inline bool is_float_sum(const occ_expr *x) {
    return x->kind == EXPR_REDUCE && x->op == OCC_ADD && occ_is_float(x->type);
}

#endif
