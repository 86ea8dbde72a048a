/* `onnxcc verify`: runs generated code, and compares its outputs with those expected. */
#ifndef ONNXCC_VERIFY_H
#define ONNXCC_VERIFY_H

#include "base/options.h"
#include "tools/run/scratch.h"

/* `data` holds inputs and outputs, or folders test_data_set_N that do. Sets `report` to the table
 * of errors, and then fails if an output differs. */
void verify_source(const scratch *folder, const char *source, const char *data,
                   const compile_options *options, const char **report);

#endif
