/* The graph fuzzer's models have their options as their doc string, so that one file is a case. */
#ifndef ONNXCC_FUZZ_OPTIONS_H
#define ONNXCC_FUZZ_OPTIONS_H

#include "base/options.h"
#include "onnx.pb-c.h"

/* Any number gives some set. */
const char *option_set(size_t number);
/* The defaults, unless the doc string is one of those sets. */
compile_options options_of(context *ctx, const Onnx__ModelProto *model);

#endif
