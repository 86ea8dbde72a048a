/* ONNX's text forms. Each becomes wire bytes, so that all meet the same checks and limits. */
#ifndef ONNXCC_TEXT_FORMS_H
#define ONNXCC_TEXT_FORMS_H

#include "base/file.h"

/* Goes by content, whatever the file is called. */
bool is_text(byte_span bytes);
/* A ModelProto. `shown` is the file's name for errors. */
byte_span text_to_wire(context *ctx, const char *shown, byte_span bytes);

#endif
