/* Fuzzes the readers of models, binary and in each text form, as far as the graph and its weights.
 */
#include "front/import/import.h"
#include "harness.h"

static void read_whole_model(context *ctx, const char *path) {
    model_file *file = read_model(ctx, path);
    const Onnx__GraphProto *graph = file->proto->graph;
    for (size_t i = 0; i < graph->n_initializer; i++)
        touch_tensor(read_tensor(file, graph->initializer[i], "weight"));
    for (size_t i = 0; i < graph->n_sparse_initializer; i++)
        touch_tensor(read_sparse_tensor(file, graph->sparse_initializer[i], "weight"));
    import_model(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    try_file(read_whole_model, bytes, size);
    return 0;
}
