/* `onnxcc inspect`: a model's interface, operators, memory and arithmetic. */
#ifndef ONNXCC_INSPECT_H
#define ONNXCC_INSPECT_H

#include "plan/cost/cost.h"

typedef struct {
    const char *domain, *name, *plugin;
    int opset;
    int64_t count;
} operator_use;

/* Steps are numbered as in the list of costs. */
typedef struct {
    const char *name, *type;
    double offset, bytes;
    size_t first, last;
} buffer_use;

typedef LIST(size_t) number_list;

typedef struct {
    const char *plugin;  /* whose kernel it calls; "" for a formula */
    double weight_bytes; /* that no earlier step uses */
    double live_bytes;   /* of the workspace */
    number_list sources; /* the steps whose results it reads */
    number_list ports;   /* that it reads or writes, counting the inputs first */
} step_use;

typedef struct {
    context *ctx;
    program *owner;
    sizing sizes;
    cost_list costs;
    step_use *steps; /* one for each cost */
    LIST(operator_use *) operators;
    LIST(buffer_use) buffers;
    double weight_bytes, workspace_bytes, port_bytes, multiply_adds;
} inspection;

inspection inspect_program(program *owner, const plan *layout);

const char *inspection_as_text(const inspection *facts);
const char *inspection_as_json(const inspection *facts);
void write_inspection_page(const inspection *facts, const char *path);

#endif
