/* Shows the Python tests what the readers make of a file:
 *
 *     read_probe wire MODEL     a text form, as wire bytes
 *     read_probe weights MODEL  a line for each initializer: type, shape and bytes
 *     read_probe data FILE      the same for a .pb or .npy file
 */
#include <stdio.h>

#include "base/types.h"
#include "front/read/data_file.h"
#include "front/read/read.h"
#include "front/read/text/forms.h"

typedef struct {
    context *ctx;
    const char *mode, *path;
} request;

static void print_hex(const void *bytes, size_t size) {
    putchar(' ');
    for (size_t i = 0; i < size; i++)
        printf("%02x", ((const uint8_t *)bytes)[i]);
}

static void print_tensor(context *ctx, tensor_data tensor) {
    printf("%s", show_outline(ctx, &tensor));
    const char *const *strings = tensor.type == OCC_STRING ? tensor.elements : NULL;
    for (size_t i = 0; strings && i < tensor.count; i++)
        print_hex(strings[i], strlen(strings[i]));
    if (!strings)
        print_hex(tensor.elements, packed_bytes(tensor.type, tensor.count));
    putchar('\n');
}

static void print_weights(model_file *file) {
    const Onnx__GraphProto *graph = file->proto->graph;
    model_checksum(file); /* drops the mapped pages, which must still be readable */
    for (size_t i = 0; i < graph->n_initializer; i++)
        print_tensor(file->ctx, read_tensor(file, graph->initializer[i], NULL));
    for (size_t i = 0; i < graph->n_sparse_initializer; i++)
        print_tensor(file->ctx, read_sparse_tensor(file, graph->sparse_initializer[i], NULL));
}

static void probe(void *argument) {
    const request *asked = argument;
    context *ctx = asked->ctx;
    if (!strcmp(asked->mode, "weights")) {
        print_weights(read_model(ctx, asked->path));
    } else if (!strcmp(asked->mode, "data")) {
        print_tensor(ctx, read_data_file(ctx, asked->path).tensor);
    } else {
        byte_span wire = text_to_wire(ctx, asked->path, load_file(ctx, asked->path));
        print_hex(wire.at, wire.size);
    }
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    context *ctx = context_new();
    bool succeeded = attempt(ctx, probe, &(request){ctx, argv[1], argv[2]});
    for (size_t i = 0; i < diagnostic_count(ctx); i++)
        (void)fprintf(stderr, "%s\n", diagnostic_at(ctx, i).message);
    context_free(ctx);
    return !succeeded;
}
