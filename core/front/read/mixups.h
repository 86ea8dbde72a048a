/* Files that people mistake for ONNX. */
#ifndef ONNXCC_MIXUPS_H
#define ONNXCC_MIXUPS_H

#include "base/file.h"

/* Fails if the file is plainly something else, saying what it is and what to do. */
void refuse_mixups(context *ctx, const char *shown, byte_span bytes);

#endif
