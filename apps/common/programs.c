#include "common/programs.h"

#include "base/file.h"
#include "common/system.h"
#include "common/system_children.h"

typedef struct sibling_program {
    const char *name;
    const char *library_variable; /* may name a library to use in place of the system's */
    const char *code, *needs;
} sibling_program;

/* Beside this program, as in a build, or else where an install puts it. Never on PATH, nor in the current folder. */
static const char *find_program(context *ctx, const sibling_program *which)
{
    const char *own = system_own_path(ctx);
    const char *beside = path_beside(ctx, own, which->name);
    const char *installed = path_beside(ctx, own, text_format(ctx, "%s/%s", SINEW_LIBEXEC_FROM_BIN, which->name));
    if (!system_exists(beside) && !system_exists(installed))
        fail_machine(ctx, NOWHERE, which->code, "there is neither %s nor %s; install the whole of Sinew; %s", beside,
                     installed, which->needs);
    return system_exists(beside) ? beside : installed;
}

static _Noreturn void start_program(context *ctx, const sibling_program *which, const arguments *given)
{
    const char *path = find_program(ctx, which), *library = system_variable(which->library_variable);
    bool preloads = library && library[0];
    if (preloads)
        system_preload(ctx, library);
    /* A trial run, since after the real start the loader would fail in its own words, with status 127. A library that
     * it cannot preload only draws a warning. */
    const char *said = system_child_says(ctx, (const char *const[]){path, "--version", NULL});
    bool answers = strstr(said, "sinew " SINEW_VERSION "\n");
    if (!answers && text_starts_with(said, "sinew "))
        fail_machine(ctx, NOWHERE, which->code, "%s is of another version than %s; install the whole of Sinew again",
                     path, SINEW_VERSION);
    if (preloads && strstr(said, "cannot be preloaded"))
        fail_machine(ctx, NOWHERE, which->code, "cannot load %s, which %s names; %s", library, which->library_variable,
                     which->needs);
    if (!answers)
        fail_machine(ctx, NOWHERE, which->code, "cannot start %s (%.*s); %s", which->name, (int)strcspn(said, "\n"),
                     said, which->needs);
    const char *reason = system_become(ctx, path, given->words);
    fail_machine(ctx, NOWHERE, which->code, "cannot start %s (%s); try again", path, reason);
}

sinew_status program_start_pictures(context *ctx, const arguments *given)
{
    static const sibling_program pictures = {"sinew-pictures", "SINEW_EGL", "machine.egl", PICTURES_NEED};
    start_program(ctx, &pictures, given);
}

sinew_status program_start_editor(context *ctx, const arguments *given)
{
    static const sibling_program editor = {
        "sinew-editor", "SINEW_CIVETWEB", "machine.civetweb",
        "the editor needs civetweb 1.15 or later, which on Debian is: sudo apt install libcivetweb1"};
    start_program(ctx, &editor, given);
}
