/* Opens one plugin's file, behind the guards that libltdl lacks. */
#ifndef ONNXCC_MODULE_H
#define ONNXCC_MODULE_H

#include <onnxcc/plugin.h>

#include "base/context.h"

/* `path` is absolute. The module stays loaded as long as the context. */
const occ_plugin *open_module(context *ctx, const char *path);
const occ_plugin *read_descriptor(context *ctx, const char *path, const occ_plugin *given);
OCC_NORETURN void refuse_module(context *ctx, const char *path, const char *pattern, ...)
    OCC_PRINTF(3, 4);

#endif
