/* Questions about paths that links make hard. */
#ifndef ONNXCC_PATHS_H
#define ONNXCC_PATHS_H

#include "base/list.h"

const char *folder_of(context *ctx, const char *path);
/* `path`, then where each symbolic link leads in turn. The last need not exist. */
path_list link_chain(context *ctx, const char *path);
/* The name under which the context has read this regular file, by any link; NULL if it has not. */
const char *name_as_read(const context *ctx, const char *path);
/* False unless both exist. */
bool is_same_file(const char *first, const char *second);

#endif
