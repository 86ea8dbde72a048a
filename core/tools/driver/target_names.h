/* From what follows --target to a plugin's target. */
#ifndef ONNXCC_TARGET_NAMES_H
#define ONNXCC_TARGET_NAMES_H

#include "registry/registry.h"

/* By its own name, or else by one of its other names; NULL if there is none. */
const occ_target *target_named(const registry *plugins, const char *name);
OCC_NORETURN void refuse_target(const registry *plugins, const char *name);

#endif
