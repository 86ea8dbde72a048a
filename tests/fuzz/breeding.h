/* Most of a corpus is refused early, and so are its mutants. These favour models that compile. */
#ifndef ONNXCC_FUZZ_BREEDING_H
#define ONNXCC_FUZZ_BREEDING_H

#include "base/file.h"

void note_compiled(byte_span model);
/* The model that libFuzzer offers or, if that is refused, mostly an earlier one that compiles. */
byte_span choose_parent(byte_span offered, unsigned dice);

#endif
