/* Fuzzes the readers of .npy and .pb files, which try each file as every kind of value. */
#include "base/list.h"
#include "front/data/containers.h"
#include "harness.h"

static const int64_t labels[] = {0, 1};

#define VECTOR(port_role, element)                                                                 \
    {                                                                                              \
        .role = (port_role), .outline = {.type = (element), .rank = 1, .dims = {-1} }              \
    }
#define FLAG                                                                                       \
    { .role = ROLE_PRESENCE, .outline.type = OCC_BOOL }

enum { MOST_PARTS = 3 };
static const tensor_info kinds[][MOST_PARTS] = {
    {VECTOR(ROLE_TENSOR, OCC_FLOAT)},
    {VECTOR(ROLE_ELEMENTS, OCC_FLOAT), VECTOR(ROLE_TABLE, OCC_INT64)},
    {VECTOR(ROLE_ELEMENTS, OCC_INT4), VECTOR(ROLE_TABLE, OCC_INT64)},
    {VECTOR(ROLE_KEYS, OCC_STRING), VECTOR(ROLE_VALUES, OCC_FLOAT)},
    {FLAG, VECTOR(ROLE_TENSOR, OCC_FLOAT)},
    {FLAG, VECTOR(ROLE_ELEMENTS, OCC_STRING), VECTOR(ROLE_TABLE, OCC_INT64)},
    {{.role = ROLE_LABELLED_ROWS,
      .outline.type = OCC_FLOAT,
      .labels = {.type = OCC_INT64, .count = COUNT_OF(labels), .elements = labels}}},
};

typedef struct {
    context *ctx;
    const char *path;
    const tensor_info *kind;
} reading;

static void read_as_kind(void *argument) {
    const reading *self = argument;
    data_file parts[MOST_PARTS];
    read_value(self->ctx, self->path, self->kind, parts);
    for (size_t i = 0; i < tensors_in_value(self->kind); i++)
        touch_tensor(parts[i].tensor);
}

static void read_as_each_kind(context *ctx, const char *path) {
    bool is_refused = false;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        is_refused |= !attempt(ctx, read_as_kind, &(reading){ctx, path, kinds[i]});
    if (is_refused)
        give_up(ctx);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    try_file(read_as_each_kind, bytes, size);
    return 0;
}
