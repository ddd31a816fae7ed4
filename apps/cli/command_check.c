#include "common/command.h"

static sinew_status check_one(context *ctx, const arguments *given, const char *path)
{
    sinew_options options = build_options(ctx, given, path);
    sinew_result *result = sinew_check(&options);
    bool has_table = !flag_given(given, "--json") && sinew_result_output(result, SINEW_OUTPUT_TEXT, NULL);
    uint32_t faults = 0;
    for (uint32_t i = 0; i < sinew_result_finding_count(result); i++)
        faults += sinew_result_finding(result, i)->severity == SINEW_SEVERITY_CHECK;
    print_output(result, flag_given(given, "--json") ? SINEW_OUTPUT_REPORT : SINEW_OUTPUT_TEXT);
    sinew_status status = print_findings(result);
    sinew_result_free(result);
    if (has_table)
        print_line(ctx, "%s: %u fault%s", path, faults, faults == 1 ? "" : "s");
    return status;
}

static sinew_status run(context *ctx, const arguments *given)
{
    sinew_status gravest = SINEW_OK;
    for (uint32_t i = 0; i < given->files.count; i++)
        gravest = graver(gravest, check_one(ctx, given, given->files.items[i]));
    return gravest;
}

static const flag flags[] = {
    {"--json", NULL, "print the findings and every measure as one line of JSON a file"},
    {"--threads", "N", "threads to use (default: one for each core)"},
    {NULL},
};

const command command_check = {
    .name = "check",
    .usage = "FILE.glb... [--json]",
    .summary = "Measure any skinned GLB in every frame, and report its faults",
    .least_files = 1,
    .most_files = NONE,
    .flags = flags,
    .run = run,
};
