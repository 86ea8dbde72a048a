/* Test data is made for the model as it is, before --io or --channels-last changes its interface.
 */
#include <math.h>
#include <string.h>

#include "front/data/inputs.h"
#include "ir/scalar.h"

static tensor_data as_codes(context *ctx, const tensor_info *port, tensor_data x) {
    occ_type type = port->outline.type;
    void *codes = allocate(ctx, x.count, element_bytes(type));
    for (size_t i = 0; i < x.count; i++) {
        float steps = (float)scalar_load(x.type, x.elements, i).real / port->scale;
        double code = fmax((double)rintf(steps) + port->zero_point, (double)least_of(type));
        scalar_store(type, codes, i,
                     (scalar){.integer = (int64_t)fmin(code, (double)greatest_of(type))});
    }
    x.type = type;
    x.elements = codes;
    return x;
}

static tensor_data with_channels_last(context *ctx, tensor_data x) {
    size_t channels = (size_t)x.dims[1], width = element_bytes(x.type);
    size_t pixels = x.count ? x.count / channels / (size_t)x.dims[0] : 0;
    char *moved = allocate(ctx, x.count, width);
    for (size_t i = 0; i < x.count; i++) {
        size_t image = i / (channels * pixels), channel = i / pixels % channels;
        memcpy(moved + ((image * pixels + i % pixels) * channels + channel) * width,
               (const char *)x.elements + i * width, width);
    }
    memmove(x.dims + 1, x.dims + 2, (size_t)(x.rank - 2) * sizeof *x.dims);
    x.dims[x.rank - 1] = (int64_t)channels;
    x.elements = moved;
    return x;
}

tensor_data adapt_to_port(context *ctx, const tensor_info *port, tensor_data x,
                          const compile_options *options) {
    if (port->scale != 0 && occ_is_float(x.type) && !is_packed(x.type) &&
        !is_packed(port->outline.type))
        x = as_codes(ctx, port, x);
    EACH (name, options->channels_last)
        if (!strcmp(*name, port->name) && x.rank > 2 && !is_packed(x.type))
            x = with_channels_last(ctx, x);
    return x;
}
