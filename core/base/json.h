/* Writing JSON. */
#ifndef ONNXCC_BASE_JSON_H
#define ONNXCC_BASE_JSON_H

#include "base/text.h"

/* With its quotes. A byte that is not part of valid UTF-8 becomes U+FFFD. */
void text_add_json_string(text *out, const char *string);

#endif
