/* The files that make a folder a library for the Arduino IDE and PlatformIO. */
#include <string.h>

#include "emit/emitter.h"

static const char *properties(const emitter *file) {
    return format(file->ctx,
                  "name=%1$s\nversion=1.0.0\nauthor=onnxcc\nmaintainer=onnxcc\n"
                  "sentence=A model compiled to C by onnxcc, for the target %2$s.\n"
                  "paragraph=It needs no runtime and no heap. %1$s.h describes it.\n"
                  "category=Data Processing\nurl=\narchitectures=*\nincludes=%1$s.h\n",
                  file->stem, file->owner->target->name);
}

/* Gives the arguments of the run function that follow the workspace. Names get a suffix, for
 * Arduino.h has macros such as INPUT and functions such as `loop`. */
static const char *declare_tensors(const emitter *file, text *out) {
    text arguments = {.ctx = file->ctx};
    text_add(&arguments, file->fields.count ? ", &dims" : "");
    text_add(&arguments, file->states.count ? ", &state" : "");
    for (size_t i = 0; i < port_count(file->owner); i++) {
        if (state_argument(file, i))
            continue;
        const port *each = port_at(file->owner, i);
        const char *name = label_of(file, each), *type = port_type(file, i);
        type += i < file->owner->inputs.count && each->type != OCC_STRING ? strlen("const ") : 0;
        text_printf(out, "static %.*s%s_data[%s%s_%s_COUNT]; // %s\n", (int)strlen(type) - 1, type,
                    name, is_complex(each->type) ? "2 * " : "", file->macro_prefix,
                    upper_case(file->ctx, name), comment_text(file->ctx, port_summary(file, i)));
        text_printf(&arguments, ", %s_data", name);
    }
    return text_string(&arguments);
}

static void print_outputs(const emitter *file, text *out) {
    for (size_t i = file->owner->inputs.count; i < port_count(file->owner); i++) {
        const port *each = port_at(file->owner, i);
        if (state_argument(file, i))
            continue;
        text_printf(
            out,
            "    Serial.print(\"%1$s:\");\n"
            "    for (size_t i = 0; i < %2$s_%3$s_COUNT; i++) {\n"
            "        Serial.print(' ');\n        Serial.print(%4$s%1$s_data[i]%5$s);\n    }\n"
            "    Serial.println();\n",
            label_of(file, each), file->macro_prefix, upper_case(file->ctx, label_of(file, each)),
            occ_is_integer(each->type) ? "(long)" : "", each->type == OCC_FLOAT ? ", 4" : "");
    }
}

static const char *sketch(const emitter *file) {
    text out = {.ctx = file->ctx};
    text_printf(&out,
                "// Runs the model once a second, and prints its outputs and its time.\n"
                "#include <%s.h>\n\nstatic %s_workspace workspace;\n",
                file->stem, file->prefix);
    if (file->fields.count)
        text_printf(&out, "static %s_dims dims;\n", file->prefix);
    if (file->states.count)
        text_printf(&out, "static %s_state state;\n", file->prefix);
    const char *arguments = declare_tensors(file, &out);
    text_add(&out, "\nvoid setup() {\n    Serial.begin(9600);\n");
    if (file->states.count)
        text_printf(&out, "    %s_reset(&state);\n", file->prefix);
    text_printf(&out,
                "}\n\nvoid loop() {\n    // Fill the inputs here, from your sensors.\n\n"
                "    const unsigned long start = micros();\n"
                "    const int status = %s_run(&workspace%s);\n"
                "    const unsigned long taken = micros() - start;\n"
                "    if (status) {\n        Serial.print(\"failed with status \");\n"
                "        Serial.println(status);\n        return;\n    }\n",
                file->prefix, arguments);
    print_outputs(file, &out);
    text_add(&out, "    Serial.print(taken);\n    Serial.println(\" microseconds\");\n"
                   "    delay(1000);\n}\n");
    return text_string(&out);
}

static void check_for_sketch(const emitter *file) {
    EACH (size, file->fields)
        if ((*size)->kind != SYMBOL_SEED && !is_fixed_by_model(*size))
            fail(file->ctx,
                 "--arduino needs fixed shapes, but '%s' is left to run time\n"
                 "hint: give --dim or --input-shape",
                 field_of(file, *size));
    for (size_t i = 0; i < file->owner->inputs.count; i++)
        if (port_at(file->owner, i)->type == OCC_STRING)
            fail(file->ctx, "--arduino cannot write a sketch for '%s', which takes strings",
                 printable(file->ctx, port_at(file->owner, i)->name));
}

output_file *write_arduino_properties(const emitter *file) {
    const char *folder = file->owner->options->arduino_folder;
    return folder ? text_output(file->ctx, format(file->ctx, "%s/library.properties", folder),
                                properties(file))
                  : NULL;
}

output_file *write_arduino_sketch(const emitter *file) {
    const char *folder = file->owner->options->arduino_folder;
    if (!folder)
        return NULL;
    check_for_sketch(file);
    return text_output(file->ctx, format(file->ctx, "%s/examples/Run/Run.ino", folder),
                       sketch(file));
}
