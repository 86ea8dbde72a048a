#include "front/read/mixups.h"

#include <ctype.h>
#include <strings.h>

#include "base/list.h"

typedef struct {
    size_t offset;
    const char *magic, *what, *hint;
} mixup;

static const mixup mixups[] = {
    {0, "version https://git-lfs", "a Git LFS pointer", "run 'git lfs pull' to fetch the file"},
    {0, "PK\3\4", "a zip archive, as a PyTorch or Keras checkpoint is",
     "unpack an archive; export a checkpoint to ONNX, for example with torch.onnx.export"},
    {0, "\x80\x02\x8a\x0a", "a PyTorch checkpoint", "export it with torch.onnx.export"},
    {0, "\x80\x04\x95", "a Python pickle", "load it in Python and export it to ONNX"},
    {0, "\x80\x05\x95", "a Python pickle", "load it in Python and export it to ONNX"},
    {0, "\x1f\x8b", "a gzip file", "unpack it with gunzip, or with tar if it is an archive"},
    {0, "\xfd\x37zXZ", "an xz file", "unpack it with unxz"},
    {0, "\x28\xb5\x2f\xfd", "a zstd file", "unpack it with unzstd"},
    {0, "\x89HDF\r\n", "an HDF5 file, as Keras saves", "convert it with tf2onnx"},
    {0, "GGUF", "a GGUF file", "export the original model to ONNX"},
    {0, "\x93NUMPY", "a NumPy array", "give arrays to 'onnxcc run' with --inputs"},
    {4, "TFL3", "a TensorFlow Lite (TFLite) model", "convert it with tf2onnx"},
    {4, "ORTM", "an ONNX Runtime .ort file", "use the .onnx file that it was made from"},
};

/* A 64-bit length, then a JSON object. */
static bool is_safetensors(byte_span bytes) {
    return has_at(bytes, 8, "{") && !memcmp(bytes.at + 4, "\0\0\0\0", 4);
}

static bool is_web_page(byte_span bytes) {
    static const char *const openings[] = {"<!doctype", "<!--", "<html", "<head", "<?xml"};
    if (has_at(bytes, 0, "\xef\xbb\xbf"))
        bytes = skip_bytes(bytes, 3);
    while (bytes.size && isspace(*bytes.at))
        bytes = skip_bytes(bytes, 1);
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        size_t length = strlen(openings[i]);
        if (bytes.size >= length && !strncasecmp((const char *)bytes.at, openings[i], length))
            return true;
    }
    return false;
}

static OCC_NORETURN void refuse(context *ctx, const char *shown, const char *what,
                                const char *hint) {
    fail(ctx, "%s is not an ONNX file: it is %s\nhint: %s", shown, what, hint);
}

void refuse_mixups(context *ctx, const char *shown, byte_span bytes) {
    if (!bytes.size)
        refuse(ctx, shown, "empty", "the download or the export that wrote it may have failed");
    for (const mixup *each = mixups; each < mixups + COUNT_OF(mixups); each++)
        if (has_at(bytes, each->offset, each->magic))
            refuse(ctx, shown, each->what, each->hint);
    if (is_safetensors(bytes))
        refuse(ctx, shown, "a safetensors file, which has weights but no graph",
               "load it into its model and export that to ONNX");
    if (is_web_page(bytes))
        refuse(ctx, shown, "an HTML or XML page",
               "download the raw file, not the page that shows it");
}
