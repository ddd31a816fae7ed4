/* A game that builds a creature file into a GLB. It has functions with the names of Sinew's inner ones. */
#include <sinew.h>
#include <stdio.h>

int fail(const char *why);
void report(const sinew_finding *finding);

int fail(const char *why)
{
    fprintf(stderr, "game: %s\n", why);
    return 1;
}

void report(const sinew_finding *finding)
{
    fprintf(stderr, "game: found %s\n", finding->code);
}

static int save(const sinew_result *result, const char *path)
{
    size_t size = 0;
    const void *glb = sinew_result_output(result, SINEW_OUTPUT_GLB, &size);
    FILE *file = glb ? fopen(path, "wb") : NULL;
    if (!file)
        return fail("no GLB was written");
    size_t written = fwrite(glb, 1, size, file);
    return fclose(file) == 0 && written == size ? 0 : fail("the disk is full");
}

int main(int count, char **words)
{
    if (count != 3)
        return fail("give a creature file and a GLB");
    sinew_options options = {.size = sizeof options, .path = words[1]};
    sinew_result *result = sinew_build(&options);
    for (uint32_t i = 0; i < sinew_result_finding_count(result); i++)
        report(sinew_result_finding(result, i));
    int status = save(result, words[2]);
    sinew_result_free(result);
    return status;
}
