/* Builds an XNNPACK runtime from a blob in the first run, and keeps it for later ones. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <xnnpack.h>

#include <onnxcc/status.h>

#include "blob.h"

#pragma onnxcc library XNNPACK
#pragma onnxcc library pthreadpool
#pragma onnxcc library pthread

/* A runtime serves one run at a time, so runs that overlap get one each. */
typedef struct xnnpack_instance {
    struct xnnpack_instance *next;
    xnn_runtime_t runtime;
    pthreadpool_t threads;
    struct xnn_external_value *ends;
} xnnpack_instance;

typedef struct {
    xnnpack_instance *idle;
} xnnpack_kept;

static pthread_mutex_t xnnpack_lock = PTHREAD_MUTEX_INITIALIZER;

static blob_header xnnpack_header(const int32_t *blob) {
    blob_header header;
    memcpy(&header, blob, sizeof header);
    return header;
}

static blob_tensor xnnpack_tensor(const int32_t *blob, int32_t id) {
    blob_tensor tensor;
    memcpy(&tensor, (const char *)blob + sizeof(blob_header) + id * sizeof tensor, sizeof tensor);
    return tensor;
}

static blob_node xnnpack_node(const int32_t *blob, int32_t position) {
    blob_node node;
    size_t start = sizeof(blob_header) + xnnpack_header(blob).tensor_count * sizeof(blob_tensor);
    memcpy(&node, (const char *)blob + start + position * sizeof node, sizeof node);
    return node;
}

static enum xnn_status xnnpack_define_tensor(xnn_subgraph_t graph, const int32_t *blob, int32_t id,
                                             const void *const *weights) {
    const blob_tensor t = xnnpack_tensor(blob, id);
    size_t dims[4];
    for (int axis = 0; axis < 4; axis++)
        dims[axis] = t.dims[axis];
    uint32_t flags = t.role == BLOB_INPUT    ? XNN_VALUE_FLAG_EXTERNAL_INPUT
                     : t.role == BLOB_OUTPUT ? XNN_VALUE_FLAG_EXTERNAL_OUTPUT
                                             : 0;
    uint32_t given_id;
    return xnn_define_tensor_value(graph, xnn_datatype_fp32, t.rank, dims,
                                   t.role == BLOB_WEIGHT ? weights[t.position] : NULL, id, flags,
                                   &given_id);
}

static enum xnn_status xnnpack_define_node(xnn_subgraph_t graph, const int32_t *blob, blob_node n) {
    const blob_tensor x = xnnpack_tensor(blob, n.x), y = xnnpack_tensor(blob, n.y);
    size_t shape[4];
    for (int axis = 0; axis < 4; axis++)
        shape[axis] = y.dims[axis];
    switch (n.operation) {
    case BLOB_CONV:
        return xnn_define_convolution_2d(graph, n.before[0], n.after[1], n.after[0], n.before[1],
                                         n.kernel[0], n.kernel[1], n.strides[0], n.strides[1],
                                         n.dilations[0], n.dilations[1], n.groups,
                                         x.dims[3] / n.groups, y.dims[3] / n.groups, n.low, n.high,
                                         n.x, n.other, n.bias, n.y, 0);
    case BLOB_DENSE:
        return xnn_define_fully_connected(graph, n.low, n.high, n.x, n.other, n.bias, n.y, 0);
    case BLOB_MAX_POOL:
        return xnn_define_max_pooling_2d(graph, n.before[0], n.after[1], n.after[0], n.before[1],
                                         n.kernel[0], n.kernel[1], n.strides[0], n.strides[1], 1, 1,
                                         n.low, n.high, n.x, n.y, 0);
    case BLOB_MEAN_POOL:
        return xnn_define_average_pooling_2d(graph, n.before[0], n.after[1], n.after[0],
                                             n.before[1], n.kernel[0], n.kernel[1], n.strides[0],
                                             n.strides[1], n.low, n.high, n.x, n.y, 0);
    case BLOB_GLOBAL_POOL:
        return xnn_define_global_average_pooling_2d(graph, n.low, n.high, n.x, n.y, 0);
    case BLOB_ADD: return xnn_define_add2(graph, n.low, n.high, n.x, n.other, n.y, 0);
    case BLOB_MULTIPLY: return xnn_define_multiply2(graph, n.low, n.high, n.x, n.other, n.y, 0);
    case BLOB_CLAMP: return xnn_define_clamp(graph, n.low, n.high, n.x, n.y, 0);
    case BLOB_SIGMOID: return xnn_define_sigmoid(graph, n.x, n.y, 0);
    case BLOB_HARD_SWISH: return xnn_define_hardswish(graph, n.x, n.y, 0);
    case BLOB_RESHAPE: return xnn_define_static_reshape(graph, y.rank, shape, n.x, n.y, 0);
    default: return xnn_status_invalid_parameter;
    }
}

static void xnnpack_destroy(xnnpack_instance *instance) {
    if (instance->runtime)
        xnn_delete_runtime(instance->runtime);
    pthreadpool_destroy(instance->threads);
    free(instance->ends);
    free(instance);
}

/* NULL if it fails. XNNPACK packs copies of the weights. */
static xnnpack_instance *xnnpack_create(const int32_t *blob, const void *const *weights) {
    const blob_header header = xnnpack_header(blob);
    xnnpack_instance *fresh = (xnnpack_instance *)calloc(1, sizeof *fresh);
    if (!fresh)
        return NULL;
    fresh->ends = (struct xnn_external_value *)calloc(header.tensor_count, sizeof *fresh->ends);
    fresh->threads = header.threads > 1 ? pthreadpool_create(header.threads) : NULL;
    xnn_subgraph_t graph = NULL;
    int failed =
        !fresh->ends || xnn_initialize(NULL) || xnn_create_subgraph(header.tensor_count, 0, &graph);
    for (int32_t i = 0; !failed && i < header.tensor_count; i++)
        failed = xnnpack_define_tensor(graph, blob, i, weights);
    for (int32_t i = 0; !failed && i < header.node_count; i++)
        failed = xnnpack_define_node(graph, blob, xnnpack_node(blob, i));
    failed = failed || xnn_create_runtime_v2(graph, fresh->threads, 0, &fresh->runtime);
    if (graph)
        xnn_delete_subgraph(graph);
    if (!failed)
        return fresh;
    xnnpack_destroy(fresh);
    return NULL;
}

static int xnnpack_run(xnnpack_kept *kept, const int32_t *blob, const void *const *weights,
                       const void *const *inputs, void *const *outputs) {
    pthread_mutex_lock(&xnnpack_lock);
    xnnpack_instance *own = kept->idle;
    kept->idle = own ? own->next : NULL;
    pthread_mutex_unlock(&xnnpack_lock);
    own = own ? own : xnnpack_create(blob, weights);
    if (!own)
        return OCC_BAD_DEVICE;

    size_t count = 0;
    for (int32_t id = 0; id < xnnpack_header(blob).tensor_count; id++) {
        const blob_tensor t = xnnpack_tensor(blob, id);
        if (t.role != BLOB_INPUT && t.role != BLOB_OUTPUT)
            continue;
        own->ends[count].id = id;
        own->ends[count++].data =
            t.role == BLOB_INPUT ? (void *)inputs[t.position] : outputs[t.position];
    }
    int failed =
        xnn_setup_runtime(own->runtime, count, own->ends) || xnn_invoke_runtime(own->runtime);

    pthread_mutex_lock(&xnnpack_lock);
    own->next = kept->idle;
    kept->idle = own;
    pthread_mutex_unlock(&xnnpack_lock);
    return failed ? OCC_BAD_DEVICE : OCC_OK;
}

static void xnnpack_release(xnnpack_kept *kept) {
    for (xnnpack_instance *each = kept->idle, *next; each; each = next) {
        next = each->next;
        xnnpack_destroy(each);
    }
}
