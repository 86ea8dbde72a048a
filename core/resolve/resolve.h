/* Each node's plugin checks it and defines its outputs, which gives every value a type and
 * a shape, and the program its steps. */
#ifndef ONNXCC_RESOLVE_H
#define ONNXCC_RESOLVE_H

#include "front/import/import.h"
#include "ir/program.h"
#include "registry/registry.h"

/* `blank` has its context, options, file, graph, plugins and target, and nothing else. */
program *resolve_model(const program *blank, const occ_graph *graph);

/* Makes the state the first input, in place of any that no longer lie in their ports. */
void add_state_port(program *owner);

/* Runs plugin code on behalf of a node, and settles the values that it made. False if it failed. */
bool run_for_node(occ_node *node, void (*action)(void *), void *argument);

#endif
