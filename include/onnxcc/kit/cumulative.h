/* Running totals along an axis. */
#ifndef ONNXCC_KIT_CUMULATIVE_H
#define ONNXCC_KIT_CUMULATIVE_H

#include <onnxcc/plugin.h>

typedef struct {
    occ_expr *axis; /* from 0 up to the rank; it may be known only at run time */
    occ_expr *(*combine)(occ_expr *total, occ_expr *next);
    double identity; /* what an exclusive total starts from */
    bool exclusive, reverse;
} running_total;

/* Totals of a narrow float type are kept, and given, as float. */
occ_value *running_totals(occ_node *node, occ_value *x, running_total how);
/* Defines a node with the operands and attributes of CumSum. */
void define_cumulative(occ_node *node, occ_expr *(*combine)(occ_expr *, occ_expr *),
                       double identity);

#endif
