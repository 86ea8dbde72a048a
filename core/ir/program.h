/* A model as the compiler works on it: values, the nodes that define them, and the steps that
 * compute them. Nodes are for fusions and messages; steps are what becomes C. */
#ifndef ONNXCC_PROGRAM_H
#define ONNXCC_PROGRAM_H

#include <onnxcc/codes.h>
#include <onnxcc/memory.h>

#include "base/map.h"
#include "base/options.h"
#include "base/roles.h"
#include "base/text.h"
#include "ir/attribute.h"
#include "ir/expr.h"

typedef struct step step;
typedef struct region region;
typedef LIST(occ_value *) value_list;
typedef LIST(step *) step_list;

typedef enum {
    SYMBOL_INPUT,    /* a dimension that the caller gives */
    SYMBOL_DATA,     /* a size that the generated code assigns */
    SYMBOL_CAPACITY, /* the caller's limit on one of those */
    SYMBOL_SEED,     /* no size, but the field of NAME_dims for occ_run_seed */
    SYMBOL_THREADS,  /* how many of them OpenMP offers, under --threads auto */
    SYMBOL_DERIVED   /* a name for a deeply nested static size, which is its definition */
} symbol_kind;

struct symbol {
    symbol_kind kind;
    const char *name;
    occ_expr *expr;
    int64_t low, high;
    int64_t likely;       /* for a capacity: its default */
    occ_expr *definition; /* of a derived symbol, or a data symbol that is assigned in one place */
    occ_expr *bound;      /* never less than a data symbol; NULL if nothing shows one */
    occ_expr *implied;    /* what the model's rules make of a caller's dimension, or NULL */
    occ_expr *next;       /* of a growing state's length: what a run leaves it at; or NULL */
    occ_expr *appended;   /* the same, if that is static, for a run that adds to the state */
    symbol *capacity;     /* made once a buffer needs a bound that is missing */
    int64_t default_capacity;
    uint32_t live_in;
    const char *source; /* the tensor that first has a data symbol for a size, or NULL */
    bool has_made_up_name;
    bool is_result; /* a data symbol that the caller gets back */
    step_list assignments;
};

static inline bool is_fixed_by_model(const symbol *size) {
    return size->implied && size->implied->kind == EXPR_CONSTANT;
}

/* A timed run is repeated at one length, so there the length is a dimension like any other. */
bool is_length_in_state(const symbol *size);
bool depends_on_state(occ_expr *size);

typedef enum {
    STORED_IN_WORKSPACE,
    STORED_IN_INPUT,
    STORED_IN_OUTPUT,
    STORED_IN_WEIGHTS,
    STORED_IN_SEED,
    STORED_IN_STATE
} storage;
typedef enum { LAYOUT_ANY, LAYOUT_ROWS, LAYOUT_DENSE } layout_need;

struct occ_value {
    program *program;
    uint32_t id;
    const char *name; /* NULL for one that the model does not have */
    occ_type type;
    int rank;
    occ_expr **dims;
    occ_expr *count;           /* of its elements; NULL until occ_count is asked */
    struct compound *compound; /* NULL for a tensor */
    occ_expr *has_own_rank;    /* NULL, unless it is one element that may have `other_rank` */
    int other_rank;
    occ_node *producer;
    occ_value *replacement;    /* what a fusion made of it */
    LIST(struct port *) ports; /* whose tensor it is the current version of */

    step_list writers;
    step *formula; /* the only writer, if that defines each element by itself */
    bool is_open;  /* it may get more writers */
    bool is_settling;
    bool outlives_run;   /* it holds strings that outputs may point to */
    bool is_variable;    /* written by a branch or a loop */
    bool is_state;       /* an input that --state names */
    bool is_narrowed;    /* only one index of it is worked out; see narrow.c */
    bool is_snapshot;    /* a formula that is neither inlined nor made a view */
    occ_expr **elements; /* of a small tensor; NULL for each that is only known by loading it */
    bool has_known_elements;

    bool is_constant;
    bool may_fail;       /* evaluating it runs a check */
    const void *data;    /* a constant's elements, if it has them yet; perhaps not aligned */
    double source_bytes; /* of the stored data that a constant comes from */
    step_list recipe;    /* a constant's writers as they were, once later passes may change them */
    double work;         /* that evaluating it takes */

    /* Set by mark_live. */
    uint32_t live_in;
    LIST(occ_node *) reading_nodes;
    bool has_other_readers; /* an output, or a node in another region */
    step_list readers;

    /* Element i is at offset + sum(i * strides) in `base`. Set by choose_layouts and lower_loads.
     */
    layout_need need;
    occ_value *base;
    occ_expr *offset;
    occ_expr **strides;
    storage storage;    /* of a base */
    int port;           /* which input, output or growing tensor that is */
    occ_expr *position; /* or its place in the workspace or the weights, in bytes */
};

/* See occ_declare_carried. */
typedef struct {
    int input, output;
    occ_shape shape;
} carried_operand;

struct occ_node {
    program *program;
    const char *name; /* NULL if it has none */
    const char *domain, *op_type;
    int opset;
    attribute_list attributes;
    const void *description; /* or NULL; see occ_build_described */
    size_t description_size;
    LIST(occ_node *)
    absorbed; /* other nodes whose work the layer that it became does, last first */
    int input_count, output_count;
    occ_value **inputs, **outputs;
    const char *const *output_names; /* "" for one omitted; NULL if a plugin built the node */
    occ_node *parent;                /* the node that built it, or whose function it is in */
    struct scope *scope;             /* what its subgraphs can see */
    bool declined, has_note;
    int choices_made;         /* of ranks */
    const char *provider;     /* the path of the module that defined it */
    size_t overriding_folder; /* that module's, if another offers the operator too; or 0 */
    bool is_elementwise;
    bool is_extern;       /* the user's function does its work, so no fusion may */
    const char *fused_by; /* the path of the module whose fusion is at work on it, or NULL */
    bool is_third_party;  /* its kernels may have side effects */
    bool is_unique;       /* another with the same operands need not give the same results */
    uint32_t live_in;
    int64_t window_stride, window_span; /* 0 unless it has called occ_declare_window */
    LIST(carried_operand) carried;
};

/* One element of a value. Once layouts are known, `at` is a single offset into a base. */
typedef struct {
    occ_value *value;
    int rank;
    occ_expr **at;
} place;

typedef enum { ARG_NUMBER, ARG_READ, ARG_WRITE, ARG_SIZES, ARG_STRUCT, ARG_EPILOGUE } arg_kind;

struct occ_arg {
    arg_kind kind;
    place place;
    layout_need need;
    bool is_scratch, is_overwritable, reaches_flash;
    int64_t lead; /* see occ_overwritable */
    int count;
    occ_expr **numbers; /* for an epilogue: the number of columns */
    const char *struct_type;
    size_t struct_size;
    const occ_member *members;
    const struct kept_struct *kept; /* for an ARG_STRUCT that lasts from run to run */
    value_list items; /* of occ_reads_each or occ_writes_each; a call has an argument for each */
    int list;         /* which those share, from 1; 0 for any other */
};

typedef struct kept_struct {
    const char *type;
    const occ_kernel *release;
} kept_struct;

typedef enum {
    STEP_ASSIGN,  /* for loops: target = expr */
    STEP_CALL,    /* for loops: kernel(args) */
    STEP_SIZE,    /* symbol = expr */
    STEP_REQUIRE, /* unless expr, return status */
    STEP_BRANCH,  /* if expr, regions[0], else regions[1] */
    STEP_REPEAT,  /* regions[0], until an exit */
    STEP_EXIT     /* unless expr, leave the loop */
} step_kind;

struct step {
    step_kind kind;
    uint32_t live_in;
    step *previous, *next;
    region *regions[2];
    size_t first_read; /* in the program's `live_reads` */
    region *region;
    occ_node *node;
    LIST(occ_node *) absorbed; /* other nodes whose work it does, last first */
    step *merged_into;
    step *replaces; /* of a call that a fusion made: what wrote its result before */
    uint32_t id;
    uint32_t rank_in_order;    /* never falls along a region, until fusions are over */
    bool may_copy_onto_itself; /* its two buffers are a state's, so there may be nothing to do */
    bool works_in_place;       /* its result overlaps an operand */

    int loop_count;
    occ_expr **loops; /* index variables, outermost first */
    place target;
    occ_expr *expr;
    const occ_kernel *kernel;
    int arg_count;
    occ_status status;
    occ_arg **args; /* NULL passes NULL */
    step *epilogue; /* an assignment over (row, column) of the call's result */
    symbol *symbol;
};

typedef struct {
    map ranges;     /* by a sum that has no constant and no common factor */
    map equals;     /* by atom: the size that takes its place */
    map simplified; /* by expression: what under_facts gave, until more is learnt */
} known_facts;

/* A list of steps, and the scope of the sizes and checks that they settle. */
struct region {
    step *first, *last;
    region *parent;
    symbol *counter; /* of its iterations; NULL unless it is a loop's body */
    step *owner;     /* its branch or loop; set by mark_live */
    map sizes;       /* by expression: the symbol that holds it */
    map checks;      /* by condition */
    map broadcasts;  /* by a size that broadcasting gave: the list of those that it came from */
    known_facts facts;
};

/* Safe against removing the step. */
#define EACH_STEP(name, within)                                                                    \
    for (step *name = (within)->first, *name##_after; name && (name##_after = name->next, true);   \
         name = name##_after)

/* How a port follows time under --stream. */
typedef struct {
    int axis;
    int64_t rate; /* its steps for each stride of the input; 0 if it has no axis of time */
    int64_t delay;
    double receptive_field; /* in steps of the input; infinite after a recurrence */
} port_signal;

/* An input or output of the generated function. */
typedef struct port {
    const char *name;
    occ_type type;
    occ_shape shape;
    occ_value *value; /* bytes, for a type that is packed */
    port_role role;
    const occ_value *labels; /* of labelled rows */
    occ_value *real;         /* the tensor that the model names */
    occ_coding coding;       /* with no type unless it holds codes */
    port_signal signal;
} port;
typedef LIST(port) port_list;

/* A tensor of NAME_state that the steps read and write where it lies. */
typedef struct {
    occ_value *stored;
    bool starts_empty; /* or else as zeros */
    /* What a kernel has asked for; see occ_arrange_state. */
    occ_value *arranged;
    occ_index at, place;
} growing_tensor;

typedef struct {
    occ_index at;
    occ_shape shape;
    occ_expr *original, *copy;
} offered_copy;

/* What fusions have told the user. */
typedef struct {
    const char *text;
    const occ_node *first;
    int nodes;
} note;

/* What an accelerator has taken. */
typedef struct {
    const occ_node *whole;
    LIST(const occ_node *) nodes; /* the model's own */
} taken_subgraph;

typedef struct {
    occ_expr *product, *bound;
} product_bound;

typedef struct {
    const occ_node *node;
    const occ_value *stored;
    int64_t steps; /* 0 for what a loop carries */
} stream_history;

/* For --stream. Until it is cut into blocks, the input has stride * length + remainder steps. */
typedef struct {
    int64_t stride, remainder; /* 0 without that option */
    symbol *length;
    LIST(stream_history) histories;
} stream_facts;

struct program {
    context *ctx;
    const compile_options *options;
    struct model_file *file;
    const occ_graph *graph;
    struct registry *plugins;
    const occ_target *target;
    int64_t tensor_limit; /* see occ_tensor_limit */
    stream_facts stream;

    port_list inputs, outputs;
    pair_list states; /* the names of ports; once resolved, only of those with fixed shapes */
    LIST(growing_tensor) growing; /* if there are any, the first input is the state itself */
    LIST(symbol *) symbols;
    LIST(occ_node *) nodes;
    LIST(const occ_kernel *) extern_functions; /* the source of each is its declaration */
    region top;
    expr_list conditions; /* on the caller's dimensions, checked before anything is written */
    expr_list instructive_conditions; /* those of them that facts were learnt from */
    /* A region's facts only hold after its checks, so they serve only while it is being defined. */
    enum { NO_FACTS, FACTS_OF_RUN, FACTS_OF_REGION } trusted_facts;
    LIST(product_bound) product_bounds;
    LIST(note) notes;
    LIST(taken_subgraph) subgraphs;
    LIST(offered_copy) copies;
    occ_value *seed;        /* NULL unless a node has asked for it */
    occ_expr *worker;       /* the index variable that threads share out */
    occ_expr *worker_count; /* NULL until it is asked for */

    occ_node *current_node; /* whom to blame */
    region *current_region; /* where new steps go */
    value_list open_values;
    struct resolver *resolver;
    struct fusion_run *fusing;
    const map *needs; /* while values are narrowed */

    expr_table interned;
    size_t interned_count;
    occ_expr *recent_sizes[256]; /* constants, by their remainder */
    map strings;
    map static_bounds;      /* by expression; see bound.c */
    int derived_count;      /* of symbols */
    uint32_t serial;        /* the last id given to a value, step or index */
    uint32_t fresh_numbers; /* given to plugins */
    uint64_t walks;         /* over expressions */
    int proof_budget;
    double folding_work; /* that has been granted to constants */

    /* Set by mark_live, which uses the lists' room again. */
    uint32_t liveness;           /* what `live_in` is for all that is live */
    uint32_t serial_when_marked; /* while `serial` is still this, no step has been made since */
    step_list live_steps;
    value_list live_reads; /* what each of those reads, up to a NULL */
};

/* Where vectors are aligned, a stream's floats start on a cache line wherever NAME_state lies. */
enum { FLOATS_IN_LINE = 16 };
static inline bool is_aligned_in_state(const occ_value *x) {
    return x->program->stream.stride && x->program->target->is_large && x->type == OCC_FLOAT;
}

static inline int64_t room_in_state(const occ_value *x) {
    int64_t count = occ_count(x)->low > 0 ? occ_count(x)->low : 1;
    return is_aligned_in_state(x)
               ? (count + 2 * (int64_t)FLOATS_IN_LINE - 1) / FLOATS_IN_LINE * FLOATS_IN_LINE
               : count;
}

/* Whether the generated code must not depend on the elements of a constant. */
static inline bool is_swappable(const occ_value *x) {
    return x->program->options->swaps_weights && occ_is_float(x->type);
}

static inline size_t port_count(const program *owner) {
    return owner->inputs.count + owner->outputs.count;
}

/* Counts the inputs, then the outputs. */
static inline port *port_at(const program *owner, size_t position) {
    size_t inputs = owner->inputs.count;
    return position < inputs ? &owner->inputs.at[position] : &owner->outputs.at[position - inputs];
}

/* node.c */
/* "node 'conv1' (Conv, opset 17)" */
const char *node_label(const occ_node *node);
/* Blames the current node, if there is one. */
OCC_NORETURN void refuse_current(program *owner, const char *pattern, ...) OCC_PRINTF(2, 3);

/* Keeps the node, and those that it is part of, from being merged with duplicates. */
void make_unique(occ_node *node);
/* For work that no node of the model does. Its messages start with `label`. */
occ_node *stand_in_node(program *owner, const char *label);

/* show.c */
const char *show_shape(program *owner, occ_shape shape);
/* "float[1,3]" */
const char *show_type(const occ_value *x);

/* symbol.c */
symbol *new_symbol(program *owner, symbol_kind kind, const char *name, int64_t low, int64_t high);
/* A static size, or a symbol for it if it is so deep that to build on it would cost too much. */
occ_expr *abbreviated(occ_expr *size);
bool is_set_in_loop(const symbol *size);
void assign_symbol(occ_node *node, symbol *assigned, occ_expr *size);
/* The shape with a symbol for each size that loads data, and no size negative. */
occ_shape settle_shape(occ_node *node, occ_shape shape);
void add_requirement(occ_node *node, occ_expr *condition, occ_status status);
/* Whether a check of this very condition has been passed by now. */
bool is_required(const occ_expr *condition);

/* signal.c */
bool grows_with_signal(occ_expr *x);
/* What a size gains with each stride of the input; 0 unless that is a fixed number. */
int64_t signal_rate(occ_expr *size);

/* facts.c */
typedef struct {
    int64_t low, high;
} size_range;
/* Of a condition that has just been checked. False if it teaches nothing. */
bool learn_fact(occ_expr *condition);
size_range known_range(const occ_expr *size);
/* Looks the size up, and tries no proof. */
bool is_known_not_negative(occ_expr *size);
/* The same value for all dimensions that pass the checks so far, in its simplest form. */
occ_expr *under_facts(occ_expr *x);
occ_shape shape_under_facts(occ_shape shape);

/* bound.c */
/* Static, never below `size`, and never smaller for larger dimensions. It may add capacities. */
occ_expr *upper_bound(occ_expr *size);
/* The same for the number of elements in a shape. */
occ_expr *count_bound(program *owner, occ_shape shape);
/* Whether upper_bound would need no new capacity. */
bool has_bound(occ_expr *size);
/* Whether it would succeed with them. */
bool can_be_bounded(occ_expr *size);

/* value.c */
/* Row-major, in elements. */
occ_expr *dense_stride(const occ_value *x, int axis);
occ_value *new_value(program *owner, occ_type type, occ_shape shape);
/* Keeps `data` without copying. */
occ_value *stored_constant(program *owner, occ_type type, occ_shape shape, const void *data);
/* -1 unless the shape is fixed. */
int64_t fixed_count(const occ_value *x);
size_t fixed_bytes(const occ_value *x);
double estimate_bytes(const occ_value *x);
occ_value *current_version(const occ_value *x);

/* load.c */
occ_expr *load_at(occ_value *x, occ_expr *const index[]);
occ_expr *element_at(occ_value *base, occ_expr *offset, bool is_hazard);
/* Row-major; -1 unless the index is constant and in range. */
int64_t fixed_position(const occ_value *x, occ_expr *const index[]);
/* For a rewriter: the load of a formula as that formula, with its index rewritten first. */
occ_expr *inline_load(rewriter *self, occ_expr *load);
/* Whether a formula only moves the elements of another value. */
bool is_move(const occ_value *x);

/* define.c */
step *add_assignment(occ_node *node, occ_index loops, occ_value *y, occ_index at,
                     occ_expr *element);
/* A copy that is really made, at this point of the program. `shape` equals that of `x` here. */
occ_value *snapshot_of(occ_node *node, occ_value *x);
occ_value *snapshot_as(occ_node *node, occ_value *x, occ_shape shape);

/* packing.c: between a type below a byte and the uint8 vector that holds it packed. */
occ_value *unpacked(occ_node *node, occ_value *bytes, occ_type type, occ_shape shape);
occ_expr *packed_size(occ_type type, occ_expr *count);
occ_value *packed(occ_node *node, occ_value *x);

/* settle.c: works out what can be known of a value that has all its writers. */
void settle_value(occ_value *x);
/* Those opened since there were `keep`. */
void settle_open_values(program *owner, size_t keep);

/* interpret.c: runs an assignment whose values all have their `data`; false if a check fails. */
bool interpret(step *assignment);

/* evaluate.c */
/* A constant's elements, in a block for heap_free; NULL if a check fails. */
void *evaluate(occ_value *x);
/* Gives a constant its `data`. If a check fails, it stops being a constant. */
bool materialise(occ_value *x);

/* step.c */
step *add_step(occ_node *node, step_kind kind);
/* Of an assignment; it is in no region. */
step *copy_step(const step *assignment);
void remove_step(step *gone);
/* `before` may be NULL, for the end. */
void insert_step(region *into, step *moved, step *before);
region *new_region(program *owner);
occ_expr **keep_exprs(program *owner, int count, occ_expr *const exprs[]);
void set_loops(step *each, occ_index loops);
occ_shape loop_extents(const step *each);
/* Counts the turns of all its loops together, from 0. */
occ_expr *turn_number(const step *each);
place place_at(occ_value *x, occ_index at);
/* Every expression of a step, but not of the steps within it. */
void rewrite_step(rewriter *with, step *each);
void visit_step(visitor *with, step *each);
/* These append to `found`; a value may come more than once. */
void add_loaded(step *each, value_list *found);
void add_read(step *each, value_list *found);
void add_written(step *each, value_list *found);
bool has_no_turns(const step *each);
typedef enum {
    LIKELY_ITERATIONS,  /* of its innermost loops and reductions */
    OPERATIONS_AT_WORST /* in those, where data makes each loop as long as it can be */
} work_guess;
double estimate_work(step *each, work_guess guess);
typedef LIST(const occ_node *) node_list;
/* The model's own nodes behind a step, first to last, once each. */
node_list nodes_of(context *ctx, const step *each);
/* Every step in order, with those of a branch or loop after it. */
step_list all_steps(program *owner);

#endif
