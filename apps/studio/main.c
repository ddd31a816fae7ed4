/* sinew-editor, which `sinew view` starts. */
#include "base/file.h"
#include "base/os.h"
#include "common/outputs.h"
#include "common/programs.h"
#include "common/system_children.h"
#include "studio/editor.h"

#include <stdio.h>

enum { USUAL_PORT = 8642 };

typedef struct first_look {
    editor *app;
    sinew_result *draft;
} first_look;

static void find_head(context *ctx, void *data)
{
    const first_look *look = data;
    look->app->head = outputs_listed_head(ctx, look->draft, look->app->options.path);
}

static void wear_listed_head(context *ctx, editor *app)
{
    sinew_options options = app->options;
    options.draft = true;
    first_look look = {app, sinew_build(&options)};
    (void)attempt(ctx, find_head, &look);
    sinew_result_free(look.draft);
}

static sinew_status run(context *ctx, const arguments *given)
{
    const char *path = given->files.items[0];
    editor *app = NEW(ctx, editor, 1);
    *app = (editor){build_options(ctx, given, path), flag_text(given, "--head", NULL)};
    uint32_t port = flag_count(ctx, given, "--port", 0, 65535, USUAL_PORT);
    if (outputs_is_glb(path))
        fail(ctx, (place){path, 0, 0}, "usage.files",
             "the editor works on a creature file, not on a GLB; give the .jsonc, or look at this with sinew sheet");
    /* A file with an error in it opens, and the page shows the error; one that is not there does not. */
    (void)file_read(ctx, path, (place){path, 0, 0}, 16);
    app->real_path = path_resolved(ctx, path);
    if (!app->real_path)
        fail(ctx, (place){path, 0, 0}, "file.unreadable", "its full path is too long; move it to a nearer folder");
    /* A page that missed a restart must not take this run's files for the last one's. */
    app->revision = (uint32_t)(uint64_t)(os_seconds() * 1000);
    if (app->head)
        (void)file_read(ctx, app->head, (place){app->head, 0, 0}, 512);
    else
        wear_listed_head(ctx, app);
    context_open(&app->memory, NULL, 1);
    system_catch_interrupts();
    server *running = server_start(ctx, port, editor_answer, app);
    (void)printf("Open http://127.0.0.1:%u/ in a browser. Ctrl-C stops the editor.\n", server_port(running));
    (void)fflush(stdout);
    while (!system_interrupted())
        system_sleep(100);
    server_stop(running);
    context_close(&app->memory);
    return SINEW_OK;
}

int main(int count, char **words)
{
    command view = command_view;
    view.run = run;
    return commands_run((const command *const[]){&view, NULL}, count, words);
}
