/* What the onnxcc program does, as a library. Nothing here prints, exits or keeps global state.
 *
 *     onnxcc_job *job = onnxcc_new();
 *     if (onnxcc_set(job, "--dim", "batch=1") || onnxcc_compile(job, "net.onnx", "out/net.c"))
 *         for (size_t i = 0; i < onnxcc_message_count(job); i++)
 *             puts(onnxcc_message_at(job, i).text);
 *     onnxcc_free(job);
 *
 * Plugins are loaded by libltdl, which has no locks: make these calls from one thread at a time.
 */
#ifndef ONNXCC_ONNXCC_H
#define ONNXCC_ONNXCC_H

#include <onnxcc/types.h>

/* Options, and the results of the latest call. */
typedef struct onnxcc_job onnxcc_job;

/* These are also the program's exit statuses. */
typedef enum {
    ONNXCC_DONE = 0,
    ONNXCC_REFUSED = 1, /* a model, a plugin or a data file; no file has been changed */
    ONNXCC_MISUSED = 2  /* an option or an argument makes no sense, whatever the model */
} onnxcc_status;

OCC_API const char *onnxcc_version(void);
/* NULL when out of memory. */
OCC_API onnxcc_job *onnxcc_new(void);
OCC_API void onnxcc_free(onnxcc_job *job);

/* Options -------------------------------------------------------------------------------------- */

/* `option` is spelled as on the command line. `value` is copied, and is NULL for a switch. */
OCC_API onnxcc_status onnxcc_set(onnxcc_job *job, const char *option, const char *value);

/* One bit each. An action ignores the options that are not for it. */
typedef enum {
    ONNXCC_FOR_MODELS = 1 << 0,
    ONNXCC_FOR_PLUGINS = 1 << 1,
    ONNXCC_FOR_LISTING = 1 << 2,
    ONNXCC_FOR_REPORTS = 1 << 3,
    ONNXCC_FOR_TIMING = 1 << 4,
    ONNXCC_FOR_FILES = 1 << 5, /* those that onnxcc_compile writes */
    ONNXCC_FOR_COMPARING = 1 << 6,
    ONNXCC_FOR_ONNX2C = 1 << 7
} onnxcc_option_group;

typedef struct {
    const char *name;
    /* A placeholder such as "NAME=N"; NULL for a switch. It has two dots, as "N[..M]" does, if
     * the value may be a range. It starts with "A," if the value is a list, and the option does not
     * repeat. */
    const char *value;
    const char *about;
    onnxcc_option_group group;
} onnxcc_option;

/* NULL past the last. */
OCC_API const onnxcc_option *onnxcc_option_at(size_t position);

/* Actions -------------------------------------------------------------------------------------- */

/* Writes `output`, with its header and any weights file beside it. It is C if its name ends in
 * ".c", and a shared library that the C compiler has built if it ends in ".so". */
OCC_API onnxcc_status onnxcc_compile(onnxcc_job *job, const char *model, const char *output);
/* Reports what the plugins provide. */
OCC_API onnxcc_status onnxcc_list_operators(onnxcc_job *job);
/* Reports the plugins, signatures and fusions of "Conv" or "com.acme::Smooth". */
OCC_API onnxcc_status onnxcc_describe_operator(onnxcc_job *job, const char *op);
/* Reports the operators that a model needs, and who provides each. Refuses if any is missing. */
OCC_API onnxcc_status onnxcc_list_needs(onnxcc_job *job, const char *model);
/* Builds a model, or a NAME.c written earlier, into a program and runs that on the input_N.pb or
 * input_N.npy in the folder `inputs`, which is NULL if there are none. Writes output_N.pb, or
 * output_N.npy if all the inputs are in that form. */
OCC_API onnxcc_status onnxcc_run(onnxcc_job *job, const char *model_or_source, const char *inputs,
                                 const char *outputs);
/* The same, but compares with the output_N files in `data`, or in each of its folders
 * test_data_set_N. Reports each output's worst error, and refuses if any is too large. */
OCC_API onnxcc_status onnxcc_verify(onnxcc_job *job, const char *model_or_source, const char *data);
/* Reports the interface, operators, memory and arithmetic; as an HTML file, unless `page` is NULL.
 */
OCC_API onnxcc_status onnxcc_inspect(onnxcc_job *job, const char *model, const char *page);
/* The report is one C file with onnx2c's interface. --name names its function. */
OCC_API onnxcc_status onnxcc_compile_as_onnx2c(onnxcc_job *job, const char *model);
/* Writes a plugin for "DOMAIN::OP" with its build file and test. Its operands and attributes are
 * those of the nodes in `model`, unless that is NULL. */
OCC_API onnxcc_status onnxcc_new_plugin(onnxcc_job *job, const char *op, const char *folder,
                                        const char *model);
/* Reports the latency and each step's share of it. With NULL for `inputs`, they are random. */
OCC_API onnxcc_status onnxcc_bench(onnxcc_job *job, const char *model, const char *inputs);

/* Called often during an action, with `fraction` negative if that is not known, and at its end with
 * NULL for `activity`. */
typedef void onnxcc_progress(void *argument, const char *activity, double fraction);
OCC_API void onnxcc_on_progress(onnxcc_job *job, onnxcc_progress *listener, void *argument);

/* Results, which last until the next option or action ------------------------------------------ */

typedef struct {
    bool is_error;    /* or else a warning */
    const char *text; /* may go on over more lines, such as one that starts with "hint: " */
} onnxcc_message;

/* The summary or the listing; "" if there is none. */
OCC_API const char *onnxcc_report(const onnxcc_job *job);
OCC_API size_t onnxcc_message_count(const onnxcc_job *job);
OCC_API onnxcc_message onnxcc_message_at(const onnxcc_job *job, size_t position);
/* After onnxcc_compile: the files with the model's external data, as paths from the model's folder.
 * NULL past the last. */
OCC_API const char *onnxcc_external_data_at(const onnxcc_job *job, size_t position);

#endif
