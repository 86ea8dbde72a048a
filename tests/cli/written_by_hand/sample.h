/* The interface that onnxcc generates, around code written for the tests of `onnxcc run`:
 * y is each x[i] + weight, counts[i] times over, and reversed_words is words backwards. */
#include <stddef.h>

#define SAMPLE_CFLAGS "-DFROM_HEADER"

typedef struct {
    const char *name;
    int type, rank;
    const ptrdiff_t *shape;
    int role, label_type, label_count;
    const void *labels;
    float scale;
    int zero_point;
} sample_tensor_info;

typedef struct {
    const char *name;
    int kind;
    size_t min, max, fallback;
    int capacity;
} sample_dim_info;

typedef struct {
    const char *name, *checksum;
    int input_count, output_count;
    const sample_tensor_info *tensors;
    int dim_count;
    const sample_dim_info *dims;
    size_t weights_bytes;
} sample_description;

const sample_description *sample_describe(void);
size_t sample_workspace_bytes_v(const size_t *dims);
size_t sample_count_v(const size_t *dims, int tensor);
void sample_shape_v(const size_t *dims, int tensor, size_t *shape);
int sample_run_v(void *workspace, const void *weights, size_t *dims, void *const tensors[]);
const char *sample_status_string(int status);
