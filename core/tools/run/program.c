#include "tools/run/program.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/output.h"
#include "base/text.h"
#include "board.h"
#include "emit/ctext/tokens.h"
#include "harness.h"

/* What NAME.h says about building NAME.c. */
typedef struct {
    const char *prefix, *flags, *libraries, *weights_file;
    bool needs_openmp;
} build_facts;

/* From `const PREFIX_description *PREFIX_describe(void);`. */
static const char *find_prefix(context *ctx, const char *header) {
    for (token t = first_token(header); t.kind; t = token_after(&t)) {
        int length = (int)token_length(&t) - (int)strlen("_description");
        token star = token_after(&t), function = token_after(&star);
        if (length > 0 && token_is(&star, "*") &&
            token_is(&function, format(ctx, "%.*s_describe", length, t.start)))
            return duplicate(ctx, t.start, (size_t)length);
    }
    return NULL;
}

/* The token after the macro's name, or NULL if the header does not define it. */
static const token *find_macro(context *ctx, const char *header, const char *prefix,
                               const char *suffix) {
    char *name = format(ctx, "%s_%s", prefix, suffix);
    for (char *c = name; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    for (token t = first_token(header), next; t.kind; t = next) {
        next = token_after(&t);
        if (token_is(&t, "define") && token_is(&next, name)) {
            next = token_after(&next);
            return duplicate(ctx, &next, sizeof next);
        }
    }
    return NULL;
}

/* The text of a macro that is a string, or "". */
static const char *find_string(context *ctx, const char *header, const char *prefix,
                               const char *suffix) {
    const token *string = find_macro(ctx, header, prefix, suffix);
    if (!string || *string->start != '"' || token_length(string) < 2)
        return "";
    return duplicate(ctx, string->start + 1, token_length(string) - 2);
}

static build_facts read_facts(context *ctx, const char *path, const char *header) {
    build_facts facts = {.prefix = find_prefix(ctx, header)};
    if (!facts.prefix)
        fail(ctx, "%s was not written by onnxcc: it declares no NAME_describe",
             printable(ctx, path));
    facts.flags = find_string(ctx, header, facts.prefix, "CFLAGS");
    facts.libraries = find_string(ctx, header, facts.prefix, "LIBS");
    facts.weights_file = find_string(ctx, header, facts.prefix, "WEIGHTS_FILE");
    facts.needs_openmp = find_macro(ctx, header, facts.prefix, "NEEDS_OPENMP");
    return facts;
}

void add_words(context *ctx, word_list *words, const char *line) {
    while (*(line += strspn(line, " \t\n"))) {
        text word = {.ctx = ctx};
        for (char quote = 0; *line && (quote || !strchr(" \t\n", *line)); line++) {
            if (*line == quote)
                quote = 0;
            else if (!quote && (*line == '"' || *line == '\''))
                quote = *line;
            else
                text_add_char(&word, *line);
        }
        PUSH(ctx, *words, text_string(&word));
    }
}

static word_list compiler_words(context *ctx, const char *compiler) {
    word_list command = {0};
    add_words(ctx, &command, compiler ? compiler : "");
    if (!command.count)
        PUSH(ctx, command, "cc");
    char here[PATH_MAX]; /* it will run in another folder */
    if (strchr(command.at[0], '/') && *command.at[0] != '/' && realpath(".", here))
        command.at[0] = format(ctx, "%s/%s", here, command.at[0]);
    return command;
}

/* A linker only takes from a library what the files before it need, so those that the flags name
 * move to the end. In a group, they and the header's may need each other in any order. */
static void add_libraries(context *ctx, word_list *command, const char *libraries) {
    word_list last = {0};
    PUSH(ctx, last, "-Wl,--start-group");
    size_t kept = 1;
    for (size_t i = 1; i < command->count; i++) {
        const char *word = command->at[i], *extension = strrchr(basename(word), '.');
        bool is_file = *word != '-' && extension && strcmp(command->at[kept - 1], "-o") != 0 &&
                       (!strcmp(extension, ".a") || !strcmp(extension, ".so"));
        if (is_file || !strncmp(word, "-l", 2) || !strcmp(last.at[last.count - 1], "-l"))
            PUSH(ctx, last, word);
        else
            command->at[kept++] = word;
    }
    command->count = kept;
    add_words(ctx, &last, libraries);
    PUSH(ctx, last, "-Wl,--end-group");
    EACH (word, last)
        PUSH(ctx, *command, *word);
}

/* `zig cc` has an underscore where gcc and clang have a hyphen in a CPU's name. */
static const char *target_flags(context *ctx, word_list compiler, build_facts facts) {
    char *flags = format(ctx, "%s", facts.flags), *cpu = strstr(flags, "-march=");
    bool is_zig = false;
    for (size_t i = 1; i < compiler.count; i++)
        is_zig |= !strcmp(compiler.at[i], "cc") && strstr(basename(compiler.at[i - 1]), "zig");
    for (char *c = is_zig && cpu ? cpu + 1 : ""; *c && *c != ' '; c++)
        if (*c == '-')
            *c = '_';
    return flags;
}

static word_list compiler_command(context *ctx, build_facts facts) {
    word_list command = compiler_words(ctx, getenv("CC"));
    const char *flags = getenv("CFLAGS");
    add_words(ctx, &command,
              flags && *flags ? flags : format(ctx, "-O2 %s", target_flags(ctx, command, facts)));
    if (facts.needs_openmp)
        PUSH(ctx, command, "-fopenmp");
    return command;
}

/* CC is this machine's compiler, and CFLAGS add to the flags, without which the code cannot run. */
static word_list cross_command(context *ctx, build_facts facts, const board *where) {
    const char *compiler = getenv("ONNXCC_CROSS_CC"), *flags = getenv("CFLAGS");
    word_list command = compiler_words(ctx, compiler && *compiler ? compiler : where->compiler);
    add_words(ctx, &command,
              format(ctx, "-O2 %s %s -ffunction-sections -fdata-sections -Wl,--gc-sections",
                     facts.flags, where->flags));
    add_words(ctx, &command, flags ? flags : "");
    return command;
}

static const char *write_harness(const scratch *folder, const char *header, const char *prefix,
                                 const board *where) {
    const char *path = scratch_path(folder, "onnxcc-harness.c");
    const char *code = format(folder->ctx,
                              "#undef _POSIX_C_SOURCE\n#define _POSIX_C_SOURCE 200809L\n%s\n"
                              "#define MODEL(name) %s_##name\n%s%s",
                              header, prefix, where ? board_source.text : "", harness_source.text);
    output_file *file = text_output(folder->ctx, path, code);
    commit_outputs(&file, 1);
    return path;
}

harnessed build_program(const scratch *folder, const char *stem, const char **weights) {
    context *ctx = folder->ctx;
    const char *header_path = format(ctx, "%s.h", stem);
    byte_span bytes = load_file(ctx, header_path);
    const char *header = duplicate(ctx, bytes.at, bytes.size);
    build_facts facts = read_facts(ctx, header_path, header);
    const char *home = duplicate(ctx, stem, (size_t)(basename(stem) - stem));
    const char *source = format(ctx, "%s.c", stem);
    *weights = *facts.weights_file ? format(ctx, "%s%s", home, facts.weights_file)
                                   : format(ctx, "%s.bin", stem);
    note_file_read(ctx, source);
    note_file_read(ctx, *weights);

    const board *where = board_for(facts.flags);
    const char *program = scratch_path(folder, "onnxcc-program");
    const char *const arguments[] = {
        "-I",   home, "-o", program, write_harness(folder, header, facts.prefix, where),
        source, "-lm"};
    word_list command = where ? cross_command(ctx, facts, where) : compiler_command(ctx, facts);
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        PUSH(ctx, command, arguments[i]);
    add_libraries(ctx, &command, facts.libraries);
    execute(folder, command,
            where ? format(ctx, "the cross compiler (Debian's %s)", where->compiler_packages)
                  : "the C compiler");
    return (harnessed){program, where};
}

const char *build_library(const scratch *folder, const char *stem, compiler_choice chosen,
                          const char **weights) {
    context *ctx = folder->ctx;
    const char *header_path = format(ctx, "%s.h", stem);
    byte_span bytes = load_file(ctx, header_path);
    const char *header = duplicate(ctx, bytes.at, bytes.size);
    build_facts facts = read_facts(ctx, header_path, header);
    *weights = find_macro(ctx, header, facts.prefix, "WEIGHTS_BYTES") ? facts.weights_file : NULL;

    /* The target's flags come last, since an environment's CFLAGS often name an older CPU. */
    const char *flags = chosen.flags ? chosen.flags : getenv("CFLAGS");
    word_list command = compiler_words(ctx, chosen.command ? chosen.command : getenv("CC"));
    add_words(ctx, &command, format(ctx, "-O2 %s", flags ? flags : ""));
    add_words(ctx, &command, target_flags(ctx, command, facts));
    add_words(ctx, &command, "-shared -fPIC -Wl,-Bsymbolic");
    /* OpenMP's threads outlive a run, so its library must never be unloaded. */
    if (facts.needs_openmp)
        add_words(ctx, &command, "-fopenmp -Wl,-z,nodelete");
    const char *library = format(ctx, "%s.so", stem);
    const char *const arguments[] = {"-I", folder->path, "-o", library, format(ctx, "%s.c", stem),
                                     "-lm"};
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        PUSH(ctx, command, arguments[i]);
    add_libraries(ctx, &command, facts.libraries);
    execute(folder, command, "the C compiler");
    return library;
}
