/* Jansson, for a job whose failures do not return. */
#ifndef ONNXCC_BASE_JSON_H
#define ONNXCC_BASE_JSON_H

#include <jansson.h>

#include "base/context.h"

/* Has the context free `root`. Add each part to it before filling that part, so that none leaks. */
json_t *json_root(context *ctx, json_t *root);
/* These take over the new value, and give it back. They fail the job if it is NULL. */
json_t *json_push(context *ctx, json_t *array, json_t *item);
json_t *json_put(context *ctx, json_t *object, const char *key, json_t *value);

/* A byte that is not part of valid UTF-8 becomes U+FFFD, here and in a key. */
json_t *json_text(context *ctx, const char *string);
/* A whole number, which is written as an integer where it fits one. */
json_t *json_count(double count);

const char *json_print(context *ctx, const json_t *root);

#endif
