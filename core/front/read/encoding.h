/* Text in other encodings. */
#ifndef ONNXCC_ENCODING_H
#define ONNXCC_ENCODING_H

#include "base/file.h"
#include "base/text.h"

/* Adds `bytes` to `out` as UTF-8. False if they are not valid in `encoding`, which iconv names. */
bool add_as_utf8(text *out, const char *encoding, byte_span bytes);
/* The same between any two. */
bool add_converted(text *out, const char *to, const char *from, byte_span bytes);

#endif
