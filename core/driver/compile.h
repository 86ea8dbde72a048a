/* The way through the compiler, from a model's file to NAME.c and NAME.h. */
#ifndef ONNXCC_COMPILE_H
#define ONNXCC_COMPILE_H

#include "base/options.h"
#include "registry/registry.h"

/* Gives the summary to show: files, interface, weight bytes, workspace bytes. */
const char *compile_model(context *ctx, registry *plugins, const compile_options *options);

#endif
