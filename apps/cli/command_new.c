#include "common/command.h"
#include "common/system.h"

typedef struct starter {
    const char *path;
    sinew_result *result;
} starter;

static void write_starter(context *ctx, void *data)
{
    const starter *made = data;
    bytes text = {0};
    text.data = sinew_result_output(made->result, SINEW_OUTPUT_TEXT, &text.size);
    if (!system_create(ctx, made->path, text))
        fail(ctx, (place){made->path, 0, 0}, "output.exists",
             "already exists, and sinew new never overwrites; choose another name");
    print_line(ctx, "wrote %s; see it with: sinew view %s", made->path, made->path);
}

static sinew_status run(context *ctx, const arguments *given)
{
    starter made = {given->files.items[0], sinew_starter(flag_text(given, "--plan", NULL), NULL)};
    sinew_status status = print_findings(made.result);
    if (status == SINEW_OK)
        status = attempt(ctx, write_starter, &made);
    sinew_result_free(made.result);
    return status;
}

const command command_new = {
    .name = "new",
    .usage = "FILE --plan PLAN",
    .summary = "Write a short, commented creature file to start from",
    .least_files = 1,
    .most_files = 1,
    .flags = (const flag[]){{"--plan", "PLAN", "the body plan; leave it out to see them listed"}, {0}},
    .run = run,
};
