/* What the commands share: their description, their flags, and how they talk to the user.
 *
 * command_NAME.c defines `const command command_NAME`. A command may call fail() or fail_machine() on its context;
 * commands_run prints the failure and exits with its status. */
#ifndef SINEW_COMMON_COMMAND_H
#define SINEW_COMMON_COMMAND_H

#include "base/text.h"

typedef struct flag {
    const char *name;  /* such as "--port" or "-o" */
    const char *value; /* what follows it, such as "N"; NULL for a switch */
    const char *help;
} flag;

typedef struct given_flag {
    const char *name, *value;
} given_flag;

typedef struct arguments {
    const char *const *words; /* as typed, from the command's name to a NULL */
    LIST(const char *) files;
    LIST(given_flag) flags;
} arguments;

typedef struct command {
    const char *name;
    const char *usage;                /* what follows the name, such as "FILE -o OUT.png" */
    const char *summary;              /* one line */
    uint32_t least_files, most_files; /* NONE for any number */
    bool builds;                      /* also takes build_flags */
    const flag *flags;                /* ends with a NULL name; may be NULL */
    sinew_status (*run)(context *ctx, const arguments *given);
} command;

/* The whole of a program's main. A NULL ends the commands. */
int commands_run(const command *const *commands, int count, char **words);

/* --threads, --triangles, --texture, --draft, --clip, --set and --unlimited. */
extern const flag build_flags[];

/* Reads the words, of which the first is the command's name. --help is a switch of every command. Fails on bad
 * usage. */
arguments arguments_parse(context *ctx, const command *of, const char *const *words, uint32_t count);

bool flag_given(const arguments *given, const char *name);
/* The last value given, or the fallback. The two that read numbers fail on one outside [least, most]. */
const char *flag_text(const arguments *given, const char *name, const char *fallback);
uint32_t flag_count(context *ctx, const arguments *given, const char *name, uint32_t least, uint32_t most,
                    uint32_t fallback);
double flag_number(context *ctx, const arguments *given, const char *name, double least, double most, double fallback);
/* Every value of a flag that may be repeated. */
const char *const *flag_all(context *ctx, const arguments *given, const char *name, uint32_t *count);

/* Options for the file at `path`, from whichever build flags were given and from SINEW_VECTORS. */
sinew_options build_options(context *ctx, const arguments *given, const char *path);

/* To standard error, as `file:line:column: error: what; how to mend it`, with control characters spelled out. */
void print_finding(const sinew_finding *finding);
/* Prints every finding, and gives the result's status. */
sinew_status print_findings(const sinew_result *result);
/* To standard output, ending with one newline; nothing if the result has no such output. */
void print_output(const sinew_result *result, sinew_output which);
/* One line to standard output, with control characters spelled out. */
void print_line(context *ctx, const char *format, ...) PRINTF_LIKE(2, 3);
/* Prints a result's findings and text, frees it, and gives its status. */
sinew_status print_and_free(sinew_result *result);

/* Runs one file's share of a batch. If it fails, the failure is printed and its status given; else SINEW_OK. */
sinew_status attempt(context *ctx, void (*work)(context *ctx, void *data), void *data);

static inline sinew_status graver(sinew_status a, sinew_status b)
{
    return a > b ? a : b;
}

#endif
