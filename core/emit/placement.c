/* Where constants go in the finished program: a section, an AVR's flash, or another file. */
#include "emit/emitter.h"

/* Most kernels take ordinary pointers, which on an AVR cannot reach flash. */
void find_kernel_weights(emitter *file) {
    size_t bytes = 0;
    EACH (each, file->layout->steps) {
        for (int i = 0; i < (*each)->arg_count; i++) {
            const occ_arg *arg = (*each)->args[i];
            occ_value *x =
                arg && arg->kind == ARG_READ && !arg->reaches_flash ? arg->place.value : NULL;
            if (x && x->storage == STORED_IN_WEIGHTS && is_in_program_memory(file, x)) {
                map_put_pointer(file->ctx, &file->kernel_weights, x, x);
                bytes += fixed_bytes(x);
            }
        }
    }
    if (bytes > 0)
        warn(file->ctx, "%zu bytes of weights stay out of program memory, as kernels read them",
             bytes);
}

bool is_in_program_memory(const emitter *file, const occ_value *constant) {
    return file->owner->options->program_memory && constant->type != OCC_STRING &&
           !map_get_pointer(&file->kernel_weights, constant);
}

const char *read_constant(const emitter *file, const occ_value *constant, const char *element) {
    if (!is_in_program_memory(file, constant))
        return element;
    return format(file->ctx, "OCC_FLASH(%s, %s)", facts_of(constant->type)->stored, element);
}

static const char *placement_of(const emitter *file, const occ_value *constant) {
    const char *aligned = file->layout->aligns_workspace ? " OCC_ALIGNED" : "";
    if (constant && is_in_program_memory(file, constant))
        return " OCC_IN_FLASH";
    if (constant && (constant->type == OCC_STRING || file->owner->options->program_memory))
        return ""; /* pointers are relocated, so they cannot share a section with numbers */
    return format(file->ctx, "%s %s_PLACED", aligned, file->macro_prefix);
}

void print_placement_macros(const emitter *file, text *out) {
    if (file->owner->options->program_memory)
        return;
    if (file->layout->aligns_workspace)
        text_add(out, "\n#ifdef __GNUC__\n#define OCC_ALIGNED __attribute__((aligned(64)))\n"
                      "#else\n#define OCC_ALIGNED\n#endif\n");
    text_printf(out,
                "\n#ifdef %1$s_WEIGHTS_SECTION\n"
                "#define %1$s_PLACED __attribute__((section(%1$s_WEIGHTS_SECTION)))\n"
                "#else\n#define %1$s_PLACED\n#endif\n",
                file->macro_prefix);
}

static const char *included_bytes(const emitter *file, size_t first, size_t end) {
    return format(file->ctx, ".incbin \\\"\" %s_WEIGHTS_PATH \"\\\", %zu, %zu\\n",
                  file->macro_prefix, first, end - first);
}

void print_embedding(const emitter *file, text *out) {
    enum { HEADER_ROOM = 64 };
    const char *parts =
        included_bytes(file, 0, file->blob_skipped ? HEADER_ROOM : file->blob_bytes);
    if (file->blob_skipped)
        parts = format(file->ctx, "%s%s", parts,
                       included_bytes(file, HEADER_ROOM + file->blob_skipped, file->blob_bytes));
    text_printf(
        out,
        "\n/* The assembler looks in the current folder, then in each -I folder. */\n"
        "#ifndef %1$s_WEIGHTS_PATH\n#define %1$s_WEIGHTS_PATH %3$s\n#endif\n"
        "#define %1$s_INCLUDED \".balign 64\\n%2$s_weights:\\n%4$s\"\n"
        "#if defined(__GNUC__) && defined(__ELF__)\n"
        "#ifndef %1$s_WEIGHTS_SECTION\n#define %1$s_WEIGHTS_SECTION \".rodata\"\n#endif\n"
        "__asm__(\".pushsection \" %1$s_WEIGHTS_SECTION \", \\\"a\\\"\\n.globl %2$s_weights\\n\"\n"
        "        \".hidden %2$s_weights\\n\" %1$s_INCLUDED \".popsection\");\n"
        "__attribute__((visibility(\"hidden\")))\n"
        "#elif defined(__GNUC__) && defined(__APPLE__)\n"
        "#ifndef %1$s_WEIGHTS_SECTION\n#define %1$s_WEIGHTS_SECTION \"__TEXT,__const\"\n#endif\n"
        "__asm__(\".pushsection \" %1$s_WEIGHTS_SECTION \"\\n.private_extern %2$s_weights\\n\"\n"
        "        %1$s_INCLUDED \".popsection\");\n"
        "#elif (defined(__GNUC__) || defined(__clang__)) && (defined(_WIN32) || "
        "defined(__CYGWIN__))\n"
        "#ifndef %1$s_WEIGHTS_SECTION\n#define %1$s_WEIGHTS_SECTION \".rdata\"\n#endif\n"
        "__asm__(\".section \" %1$s_WEIGHTS_SECTION \", \\\"dr\\\"\\n.globl %2$s_weights\\n\" "
        "%1$s_INCLUDED \".text\");\n"
        "#elif defined(__clang__) && defined(__wasm__)\n"
        "__asm__(\".section .rodata.%2$s_weights, \\\"\\\", @\\n.globl %2$s_weights\\n\"\n"
        "        \".hidden %2$s_weights\\n\" %1$s_INCLUDED \".size %2$s_weights, "
        "%5$zu\\n.text\");\n"
        "#else\n"
        "#error \"this toolchain cannot embed a file: run onnxcc with --weights source or "
        "--weights external\"\n"
        "#endif\n"
        "extern const unsigned char %2$s_weights[] __asm__(\"%2$s_weights\");\n",
        file->macro_prefix, file->prefix, string_literal(file->ctx, blob_file_name(file)), parts,
        file->blob_bytes - file->blob_skipped);
}

bool begin_constant(const emitter *file, text *out, const char *declarator, const occ_value *x) {
    const entry_options *split = file->owner->options->entry;
    if (split && split->declares_weights) {
        text_printf(out,
                    "#ifdef __cplusplus\nextern \"C\" {\n#endif\nextern const %s%s;\n"
                    "#ifdef __cplusplus\n}\n#endif\n",
                    declarator, placement_of(file, x));
        return false;
    }
    text_printf(out, "%sconst %s%s = ", split && split->has_only_weights ? C_LINKAGE : "static ",
                declarator, placement_of(file, x));
    return true;
}

const char *constant_name(emitter *file, const char *stem) {
    const entry_options *split = file->owner->options->entry;
    /* Names that other files see must differ between models, and must not depend on --name. */
    if (split && (split->declares_weights || split->has_only_weights))
        return claim_name(file, format(file->ctx, "%s_%.8s", stem ? stem : "w", file->checksum));
    return stem ? claim_name(file, stem) : numbered_name(file, "w");
}
