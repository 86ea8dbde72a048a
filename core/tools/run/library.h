/* `-o NAME.so`: the C is written and built in a temporary folder, and only the results are kept. */
#ifndef ONNXCC_LIBRARY_H
#define ONNXCC_LIBRARY_H

#include "base/options.h"
#include "tools/run/program.h"

typedef struct {
    const scratch *folder;
    const char *stem;                   /* in the folder */
    const char *library_path, *depfile; /* as the user gave them */
} library_draft;

/* Changes the options, so that compiling writes to the folder. */
library_draft draft_library(const scratch *folder, compile_options *options);
/* After compiling: builds the library, and puts it in place with the files that go with it. */
void finish_library(const library_draft *draft, compiler_choice compiler);

#endif
