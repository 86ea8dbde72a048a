/* Prints the body of one C function. A part of an expression gets a variable if it is used twice or
 * needs statements, and stands outside the loops that it does not depend on. */
#ifndef ONNXCC_PRINTER_H
#define ONNXCC_PRINTER_H

#include "emit/emitter.h"

typedef enum {
    BINDS_CONDITIONAL,
    BINDS_OR,
    BINDS_AND,
    BINDS_BITWISE,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_UNARY,
    BINDS_TIGHTEST
} precedence;

typedef struct {
    const char *text;
    precedence binds;
} code;

/* What stands between a pair of braces. */
typedef struct block {
    struct block *outer;
    text lines;
    int indent;
    map scalars, vectors; /* by expression: its variable */
    map buffers;          /* in the run function, by buffer: its pointer */
    bool is_function; /* it becomes a part, so the outer blocks' pointers are out of its reach */
    uint64_t open_indices;
} block;

/* The loop whose turns are the lanes of a vector. */
typedef struct {
    occ_expr *index;   /* NULL outside one */
    const char *count; /* of the lanes in use, or NULL for all */
} lanes;

typedef struct {
    emitter *file;
    context *ctx;
    block *current;
    block *statements; /* in the run function, the block that holds the current step */
    lanes vector;
    map uses;       /* by expression: itself, if more than one other has it as an operand */
    map indices;    /* by expression: the set of index variables that are free in it */
    map row_starts; /* by sum: the part of it that was given a variable for its sake */
    int index_count, loop_depth, variable_count, source_count;
    const occ_value *written; /* loads of this must stay where they are */
    bool can_fail, uses_memory;
    bool has_dims;  /* it works derived sizes out itself, where a step takes them as parameters */
    bool has_state; /* without it, a growing state is taken to be full */
    bool is_run;    /* the run function, which reaches buffers itself rather than by parameters */
    bool shares_a_loop;   /* among the threads of a team */
    bool has_shared_step; /* in a team's steps: whether the latest one is shared */
    value_list buffers;
    LIST(symbol *) symbols;
    map pointers; /* by buffer: its parameter. In the run function, by each port that it uses */
    map locals;   /* in the run function, by name: the type of what a part may need passed */
} printer;

/* block.c */
printer new_printer(emitter *file);
/* The same, with all its text in the memory of `ctx`. */
printer printer_in(context *ctx, emitter *file);
OCC_PRINTF(2, 3) void line(printer *self, const char *pattern, ...);
void open_block(printer *self);
/* Gives its lines without printing them. */
const char *close_block(printer *self);
/* Closes it and prints "head { lines }". */
void close_block_under(printer *self, const char *head);
const char *new_variable_name(printer *self);
/* Before printing: notes the parts that `x` shares with others. */
void count_uses(printer *self, occ_expr *x);
bool is_shared(const printer *self, const occ_expr *x);
const char *variable_for(const printer *self, const occ_expr *x, bool as_vector);
/* With no `c_type`, `value` is a variable already. */
code declare(printer *self, occ_expr *x, bool as_vector, const char *c_type, code value);
/* A bit for each index variable that is free in `x`. */
uint64_t index_set(printer *self, occ_expr *x);
bool depends_on(printer *self, occ_expr *x, occ_expr *index);
bool reads_own_result(printer *self, occ_expr *x);
/* Whether all its index variables have their loops open. */
bool is_available(printer *self, occ_expr *x);
const char *operand(context *ctx, code part, precedence needed);
OCC_PRINTF(3, 4) code make_code(printer *self, precedence binds, const char *pattern, ...);

/* buffer.c */
void add_parameter(printer *self, occ_value *buffer, const char *name);
/* "x + i * 4"; `offset` may be NULL. */
const char *address_text(printer *self, occ_value *buffer, occ_expr *offset);
const char *element_text(printer *self, occ_value *buffer, occ_expr *offset);

/* expression.c */
/* Not worth a variable. */
bool is_trivial(const occ_expr *x);
code scalar_code(printer *self, occ_expr *x);
const char *scalar_text(printer *self, occ_expr *x);
/* The same, leaving no variable to be used again: for what loads or names things that change. */
const char *momentary_text(printer *self, occ_expr *x);
/* A variable or a literal, to be used more than once. */
const char *simple_text(printer *self, occ_expr *x);
/* `x` converted to how its type is stored. */
const char *stored_text(printer *self, occ_expr *x);
/* Prints a choice whose sides are only evaluated if chosen, with `side` giving their code. */
code lazy_choice(printer *self, occ_expr *x, const char *c_type,
                 code (*side)(printer *, occ_expr *));

/* arithmetic.c */
/* What the target has in place of the usual function for the operation `x`, or NULL. */
const char *own_function(printer *self, const occ_expr *x);
code unary_code(printer *self, occ_expr *x);
code binary_code(printer *self, occ_expr *x);
/* A sum of up to this many terms reuses a variable that holds all but one of them. */
enum { MOST_REUSED_TERMS = 16 };
code polynomial_code(printer *self, occ_expr *x);
/* An integer cut to a type's width. */
code wrapped_code(printer *self, occ_type type, code value);
/* A statement that combines `next` into `total`. */
const char *accumulation(printer *self, const occ_expr *reduction, const char *total,
                         const char *next);

/* convert.c */
code cast_code(printer *self, occ_expr *x);
code bitcast_code(printer *self, occ_expr *x);

/* loops.c */
typedef struct {
    occ_expr *index;
    const char *begin, *end, *turns; /* NULL: from 0 up to its extent */
    bool is_parallel;
    bool is_never_empty;
} loop;
/* Prints what can be worked out of `x` before a loop starts. */
void hoist(printer *self, occ_expr *x, bool is_certain);
/* Fills in the end, and prints what must come just before the loop. */
loop bounds_of(printer *self, loop range);
/* Opens a loop's block, and gives its variable. */
const char *enter_loop(printer *self, occ_expr *index);
/* The same for a plain loop, but gives its head. */
const char *open_loop(printer *self, loop range);
void leave_loop(printer *self, const char *head);
void print_reduction_loops(printer *self, occ_expr *x, const char *total,
                           void (*accumulate)(printer *, occ_expr *, const char *));
code reduction_code(printer *self, occ_expr *x);
/* `given` may hold the bounds of the loops; or NULL. */
void print_assignment(printer *self, step *assignment, const loop *given);

/* bulk.c: each prints nothing and gives false unless the assignment is of its kind. */
/* In place of the two innermost loops. */
bool print_transpose(printer *self, step *assignment, loop rows, loop columns);
/* In place of the innermost statement. */
bool print_logic(printer *self, step *assignment);

/* vector.c */
/* Whether `x` can be printed with one lane for each turn of the loop over `index`. */
bool suits_vectors(printer *self, occ_expr *x, occ_expr *index, bool is_reduction);
code vector_code(printer *self, occ_expr *x);
/* Prints `body` for each whole vector of the loop, and once more for the rest. */
void print_vector_loop(printer *self, loop range, void (*body)(printer *, void *), void *argument);
void print_vector_store(printer *self, void *assignment);
/* Whether `x` is a reduction whose own loop suits vectors. */
bool reduces_lanes(printer *self, occ_expr *x);
code lane_reduction_code(printer *self, occ_expr *x);

/* register_tiles.c: prints the last two loops of an assignment that stores vectors, or its only
 * one. False, with nothing printed, unless it has sums and the target has the registers. */
bool print_in_tiles(printer *self, step *assignment);

/* step.c: defines the function for an assignment or call, and gives the call to it. */
typedef struct {
    const char *text;
    bool can_fail;
    bool is_shared; /* every thread of the team must make it */
} step_call;
step_call call_for_step(printer *run, step *each);
/* "'conv1', 'relu1'" */
const char *step_names(context *ctx, const step *each);

/* parts.c */
bool suits_part(const step *each);
/* By the first step of each part: its last. Empty for a short model. */
map find_parts(const emitter *file);
/* Notes a parameter or variable of the run function. */
void add_local(printer *self, const char *type, const char *name);
/* Defines a function of `lines`, and gives the call to it. Its parameters are the locals that those
 * mention, less the variables from `first_own_variable` on, which they declare themselves. */
step_call call_for_part(printer *run, const step *first, const step *last, bool is_team,
                        const char *lines, int first_own_variable);

/* team.c */
bool suits_threads(step *each);
/* The last step of the parallel region that starts at `first`; NULL if none does. */
step *last_of_team(step *first, const map *parts);
/* Of the pointer to the status that a team's threads share. */
const char *failure_name(emitter *file);
void print_in_team(printer *run, step_call call);
void print_parallel_region(printer *run, const char *call);

/* growing.c: the statements with which a run that has succeeded ends. */
void print_next_lengths(printer *run);

/* sizes.c: puts, in front of a function's lines, a variable for each symbol that they use. */
void read_dims(printer *self);

#endif
