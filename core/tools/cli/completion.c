/* Completion for bash and zsh, from the tables of commands and options. */
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "console.h"

typedef void option_printer(const char *name, const char *value, const char *about);

static void print_options_of(const command *each, option_printer *print) {
    const onnxcc_option *option;
    for (size_t i = 0; i < MOST_PATHS && each->paths[i].name; i++)
        print(each->paths[i].name, each->paths[i].value, each->paths[i].value);
    for (size_t i = 0; (option = onnxcc_option_at(i)); i++)
        if (option->group & each->groups)
            print(option->name, option->value, option->about);
    print("--help", NULL, "list the commands and options");
}

/* The cases of a shell's `case`. The command that needs no name is last, and matches all. */
static void print_cases(const char *start, option_printer *print, const char *end) {
    for (size_t i = 1, is_last = false; !is_last; i++) {
        is_last = !command_at(i);
        printf("    %s) %s", is_last ? "*" : command_at(i)->name, start);
        print_options_of(command_at(is_last ? 0 : i), print);
        printf("%s ;;\n", end);
    }
}

static void print_command_names(void) {
    for (size_t i = 1; command_at(i); i++)
        printf("%s%s", i > 1 ? " " : "", command_at(i)->name);
}

static void print_bash_option(const char *name, const char *value, const char *about) {
    (void)value, (void)about;
    printf(" %s", name);
}

static void print_bash(void) {
    printf("_onnxcc() {\n    local typed=${COMP_WORDS[COMP_CWORD]} options\n"
           "    case ${COMP_WORDS[1]} in\n");
    print_cases("options='", print_bash_option, "'");
    printf("    esac\n    COMPREPLY=()\n    if [[ $typed == -* ]]; then\n"
           "        mapfile -t COMPREPLY < <(compgen -W \"$options\" -- \"$typed\")\n"
           "    elif ((COMP_CWORD == 1)); then\n"
           "        mapfile -t COMPREPLY < <(compgen -f -W '");
    print_command_names();
    printf("' -- \"$typed\")\n    fi\n}\ncomplete -o default -o filenames -F _onnxcc onnxcc\n");
}

static void print_zsh_option(const char *name, const char *value, const char *about) {
    printf(" \\\n        '*%s%s[", name, value && name[1] == '-' ? "=" : "");
    for (const char *c = about; *c; c++)
        printf(*c == '\'' ? "'\\'%c" : strchr("[]:\\", *c) ? "\\%c" : "%c", *c);
    printf("]%s'", !value ? "" : !strcmp(value, "DIR") ? ":folder:_files -/" : ":value:_files");
}

static void print_zsh(void) {
    printf("#compdef onnxcc\nif ((CURRENT == 2)) && [[ $words[2] != -* ]]; then\n"
           "    _alternative 'commands:command:(");
    print_command_names();
    printf(")' 'files:model:_files'\n    return\nfi\ncase $words[2] in\n");
    print_cases("_arguments '*:file:_files'", print_zsh_option, "");
    puts("esac");
}

onnxcc_status print_completion(const request *given) {
    const char *shell = given->operands[0];
    if (!strcmp(shell, "bash"))
        print_bash();
    else if (!strcmp(shell, "zsh"))
        print_zsh();
    else
        return complain(ONNXCC_MISUSED, "there is completion for bash and zsh, but not '%s'",
                        shell);
    return ONNXCC_DONE;
}
