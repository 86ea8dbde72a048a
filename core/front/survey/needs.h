/* `onnxcc ops MODEL`: the operators that a model needs, and who provides each. */
#ifndef ONNXCC_NEEDS_H
#define ONNXCC_NEEDS_H

#include "registry/listing.h"

/* Sets `report`, and then fails if an operator is missing. */
void list_needs(registry *plugins, const char *model_path, listing_filter filter, bool json,
                const char **report);

#endif
