#include "common/command.h"
#include "common/system.h"

#include <stdio.h>

typedef struct invocation {
    const command *const *commands;
    const char *const *words;
    uint32_t count;
    sinew_status status;
} invocation;

static void print_overview(context *ctx, const command *const *commands)
{
    print_line(ctx, "Sinew compiles a short text file into a rigged, textured and animated glTF creature.");
    (void)puts("\nusage: sinew COMMAND [ARGUMENTS]\n");
    for (uint32_t i = 0; commands[i]; i++)
        print_line(ctx, "  %-8s %s", commands[i]->name, commands[i]->summary);
    (void)puts("\n`sinew COMMAND --help` lists a command's flags, and `sinew --version` gives the version.\n"
               "Exit status: 0 done, 1 a check or comparison failed, 2 bad input or usage, 3 the machine failed.");
}

static void print_flags(context *ctx, const flag *flags)
{
    for (const flag *one = flags; one && one->name; one++)
        print_line(ctx, "  %-24s %s", text_format(ctx, "%s %s", one->name, one->value ? one->value : ""), one->help);
}

static void print_help(context *ctx, const command *of)
{
    print_line(ctx, "usage: sinew %s%s%s", of->name, of->usage[0] ? " " : "", of->usage);
    (void)printf("\n%s\n%s", of->summary, of->flags || of->builds ? "\n" : "");
    print_flags(ctx, of->flags);
    print_flags(ctx, of->builds ? build_flags : NULL);
}

static const command *find_command(context *ctx, const command *const *commands, const char *name)
{
    LIST(const char *) names = {0};
    for (uint32_t i = 0; commands[i]; i++) {
        if (text_equal(commands[i]->name, name))
            return commands[i];
        *PUSH(ctx, names) = commands[i]->name;
    }
    fail(ctx, NOWHERE, "usage.command", "there is no command \"%s\"; %s", name,
         text_suggest(ctx, name, names.items, names.count));
}

static void dispatch(context *ctx, void *data)
{
    invocation *call = data;
    if (!call->count)
        fail(ctx, NOWHERE, "usage.command", "a command is missing; try sinew build FILE, or sinew --help");
    const char *first = call->words[0];
    if (text_equal(first, "--version")) {
        print_line(ctx, "sinew %s", SINEW_VERSION);
    } else if (text_equal(first, "--help") || text_equal(first, "-h") || text_equal(first, "help")) {
        if (call->count > 1)
            print_help(ctx, find_command(ctx, call->commands, call->words[1]));
        else
            print_overview(ctx, call->commands);
    } else {
        const command *chosen = find_command(ctx, call->commands, first);
        arguments given = arguments_parse(ctx, chosen, call->words, call->count);
        if (flag_given(&given, "--help"))
            print_help(ctx, chosen);
        else
            call->status = chosen->run(ctx, &given);
    }
    if (fflush(stdout) != 0 || ferror(stdout))
        fail_machine(ctx, NOWHERE, "machine.write", "cannot write to standard output; check where it leads");
}

int commands_run(const command *const *commands, int count, char **words)
{
    invocation call = {commands, (const char *const *)words + 1, count > 0 ? (uint32_t)count - 1 : 0, SINEW_OK};
    context ctx;
    /* A message then goes out whole, and does not mix with those of a parallel build. */
    (void)setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    system_begin();
    context_open(&ctx, NULL, 0);
    sinew_status stopped = attempt(&ctx, dispatch, &call);
    context_close(&ctx);
    return (int)graver(stopped, call.status);
}
