#include "base/file.h"
#include "cli/building.h"
#include "common/system.h"
#include "io/json_writer.h"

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

static sinew_result *describe_model(context *ctx, const arguments *given)
{
    const char *model = flag_text(given, "--from", NULL);
    arguments all = building_with_mesh_flags(ctx, given);
    json_writer quoted = {.ctx = ctx};
    json_put_text(&quoted, NULL, path_from_folder(ctx, path_folder(ctx, given->files.items[0]), model));
    *PUSH(ctx, all.flags) = (given_flag){"--set", text_format(ctx, "mesh.file=%s", buffer_text(&quoted.out))};
    return sinew_describe_model((sinew_options[]){build_options(ctx, &all, model)});
}

static sinew_status run(context *ctx, const arguments *given)
{
    if (flag_given(given, "--rerig") && !flag_given(given, "--from"))
        fail(ctx, NOWHERE, "usage.flag", "--rerig is for a model; add --from MODEL, or leave it out");
    starter made = {given->files.items[0], flag_given(given, "--from")
                                               ? describe_model(ctx, given)
                                               : sinew_starter(flag_text(given, "--plan", NULL), NULL)};
    sinew_status status = print_findings(made.result);
    if (status == SINEW_OK)
        status = attempt(ctx, write_starter, &made);
    sinew_result_free(made.result);
    return status;
}

const command command_new = {
    .name = "new",
    .usage = "FILE --plan PLAN | FILE --from MODEL",
    .summary = "Write a short, commented creature file to start from",
    .least_files = 1,
    .most_files = 1,
    .flags = (const flag[]){{"--plan", "PLAN", "the body plan; leave it out to see them listed"},
                            {"--from", "MODEL",
                             "write what sinew animate finds in a glTF, GLB or OBJ, to correct and build"},
                            RERIG_FLAG,
                            {0}},
    .run = run,
};
