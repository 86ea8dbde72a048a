/* Before any node is resolved, report every operator that no plugin provides, and refuse
 * functions that would expand without end. */
#ifndef ONNXCC_SURVEY_H
#define ONNXCC_SURVEY_H

#include "front/import/import.h"
#include "registry/registry.h"

/* After functions are expanded. */
enum { MOST_NODES = 2000000 };

void survey_model(registry *plugins, const compile_options *options, const occ_graph *graph);

#endif
