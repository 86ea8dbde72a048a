/* The man page, from the tables of commands and options. */
#include <stdio.h>

#include "commands.h"

static const char ending[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B ONNXCC_PLUGIN_PATH\nMore plugin folders, with colons between them.\n"
    ".TP\n.BR CC \", \" CFLAGS\nHow the generated code is built for NAME.so, run, verify and "
    "bench.\n"
    ".TP\n.B TMPDIR\nWhere they build it.\n"
    ".TP\n.B NO_COLOR\nTurns colour off.\n"
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nDone.\n"
    ".TP\n.B 1\nA model, plugin or data file is refused, a run fails, or an output differs.\n"
    ".TP\n.B 2\nA usage error.\n"
    ".SH SEE ALSO\n"
    "Each generated header is the manual for its model. The full documentation is in\n"
    ".I share/doc/onnxcc\nunder the installation's prefix.\n";

/* In roff, a bare hyphen is not the one that is typed. */
static void print_roff(const char *before, const char *words, const char *after) {
    printf("%s", before);
    for (const char *c = words; *c; c++)
        printf(*c == '-' ? "\\%c" : "%c", *c);
    printf("%s", after);
}

static void print_section(const option_section *section) {
    const onnxcc_option *option;
    print_roff(".SS ", section->heading, "\n");
    for (size_t i = 0; (option = onnxcc_option_at(i)); i++) {
        if (option->group != section->group)
            continue;
        print_roff(".TP\n\\fB", option->name, "\\fR");
        if (option->value)
            print_roff(" \\fI", option->value, "\\fR");
        print_roff("\n\\&", option->about, "\n");
    }
}

onnxcc_status print_manual(const request *given) {
    (void)given;
    printf(".TH ONNXCC 1 \"\" \"onnxcc %s\"\n"
           ".SH NAME\nonnxcc \\- compile an ONNX model to C that needs no runtime and no heap\n"
           ".SH SYNOPSIS\n",
           onnxcc_version());
    for (size_t i = 0; command_at(i); i++) {
        print_roff(".TP\n.B ", usage_of(command_at(i)).words, "\n");
        print_roff("", command_at(i)->about, "\n");
    }
    puts(".SH OPTIONS");
    for (size_t i = 0; section_at(i); i++)
        print_section(section_at(i));
    printf("%s", ending);
    return ONNXCC_DONE;
}
