#include "recording.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BONES = 256, MOST_CELLS = 220, LONGEST_PATH = 4096, LONGEST_ENDING = 32 };

struct recording {
    FILE *file;
    uint32_t frame_count;
    float size, low[3], high[3]; /* the creature's, and the bounds of its path */
};

int print_errors(const sinew_result *result)
{
    for (uint32_t i = 0; i < sinew_result_finding_count(result); i++)
        if (sinew_result_finding(result, i)->severity == SINEW_SEVERITY_ERROR)
            fprintf(stderr, "error: %s\n", sinew_result_finding(result, i)->message);
    return sinew_result_status(result) <= SINEW_CHECK_FAILED;
}

float creature_size(const sinew_creature *creature)
{
    const sinew_mesh *skin = sinew_creature_mesh(creature, 0);
    float size = 0;
    for (size_t axis = 1; axis < 3; axis++) {
        float low = 0, high = 0;
        for (size_t v = 0; v < skin->vertex_count; v++) {
            low = fminf(low, skin->positions[3 * v + axis]);
            high = fmaxf(high, skin->positions[3 * v + axis]);
        }
        size = fmaxf(size, high - low);
    }
    return size;
}

static FILE *create(const char *stem, const char *ending)
{
    char path[LONGEST_PATH];
    FILE *file = snprintf(path, sizeof path, "%s%s", stem, ending) < LONGEST_PATH ? fopen(path, "wb") : NULL;
    if (!file)
        fprintf(stderr, "error: cannot write %s%s; check that its folder exists\n", stem, ending);
    return file;
}

static int finish(FILE *file)
{
    int failed = ferror(file);
    return fclose(file) == 0 && !failed;
}

static void put_text(FILE *to, const char *text, const char *ending)
{
    fputc('"', to);
    for (; *text; text++)
        fprintf(to, *text == '"' || *text == '\\' || (unsigned char)*text < ' ' ? "\\u%04x" : "%c",
                (unsigned char)*text);
    fprintf(to, "%s\"", ending);
}

static const char *numbered(char into[LONGEST_ENDING], int number, const char *ending)
{
    snprintf(into, LONGEST_ENDING, ".%d%s", number, ending);
    return into;
}

int recording_write_shot(const char *stem, int count, const char *caption)
{
    FILE *file = create(stem, ".json");
    if (!file)
        return 0;
    const char *name = strrchr(stem, '/') ? strrchr(stem, '/') + 1 : stem;
    char ending[LONGEST_ENDING];
    for (int i = 0; i < count; i++) {
        fprintf(file, "%s\"%d\": ", i ? ", " : "{\n\"cast\": {", i);
        put_text(file, name, numbered(ending, i, ".glb"));
    }
    for (int i = 0; i < count; i++)
        fprintf(file, "%s\"%d\"", i ? ", " : "},\n\"shots\": [{\"show\": [", i);
    for (int i = 0; i < count; i++) {
        fputs(i ? ", " : "], \"recording\": [", file);
        put_text(file, name, numbered(ending, i, ".poses.json"));
    }
    fputs("], \"angle\": 82, \"caption\": ", file);
    put_text(file, caption, "");
    fputs("}]\n}\n", file);
    return finish(file);
}

static int write_glb(const char *stem, const char *ending, const sinew_result *build)
{
    size_t size = 0;
    const void *glb = sinew_result_output(build, SINEW_OUTPUT_GLB, &size);
    FILE *file = create(stem, ending);
    if (file)
        fwrite(glb, 1, size, file);
    return file && finish(file);
}

recording *recording_open(const char *stem, int number, const sinew_result *build, const sinew_creature *creature)
{
    char ending[LONGEST_ENDING];
    recording *made = calloc(1, sizeof *made);
    if (made && write_glb(stem, numbered(ending, number, ".glb"), build))
        made->file = create(stem, numbered(ending, number, ".poses.json"));
    if (!made || !made->file) {
        free(made);
        return NULL;
    }
    made->size = creature_size(creature);
    for (uint32_t b = 0; b < sinew_creature_count(creature, SINEW_BONES); b++) {
        fputs(b ? "," : "{\"bones\": [", made->file);
        put_text(made->file, sinew_creature_bone(creature, b)->name, "");
    }
    fputs("],\n\"frames\": [\n", made->file);
    return made;
}

void recording_add(recording *to, sinew_pose *pose)
{
    sinew_transform bones[MOST_BONES];
    uint32_t count = sinew_pose_transforms(pose, bones, MOST_BONES);
    fputs(to->frame_count++ ? ",\n[" : "[", to->file);
    for (uint32_t b = 0; b < count; b++) {
        const float *at = bones[b].translation, *turn = bones[b].rotation;
        fprintf(to->file, "%s%.5f,%.5f,%.5f,%.5f,%.5f,%.5f,%.5f", b ? "," : "", at[0], at[1], at[2], turn[0], turn[1],
                turn[2], turn[3]);
    }
    fputc(']', to->file);
    for (int axis = 0; axis < 3; axis++) {
        to->low[axis] = fminf(to->low[axis], sinew_pose_state(pose)->position[axis]);
        to->high[axis] = fmaxf(to->high[axis], sinew_pose_state(pose)->position[axis]);
    }
}

static void write_ground(const recording *which, sinew_ground ground, void *user)
{
    FILE *file = which->file;
    float margin = 2.5f * which->size, x = which->low[0] - margin, z = which->low[2] - margin;
    float width = which->high[0] + margin - x, depth = which->high[2] + margin - z;
    float cell = fmaxf(width, depth) / MOST_CELLS;
    fprintf(file, ",\n\"ground\": {\"corner\": [%g, %g], \"cell\": %g, \"heights\": [\n", x, z, cell);
    for (int row = 0; (float)row * cell < depth; row++) {
        for (int column = 0; (float)column * cell < width; column++) {
            const float point[3] = {x + (float)column * cell, which->high[1], z + (float)row * cell};
            fprintf(file, "%s%.4f", column ? "," : row ? "],\n[" : "[", ground(user, point));
        }
    }
    fputs("]]}", file);
}

int recording_close(recording *which, sinew_ground ground, void *user, const float *water)
{
    FILE *file = which->file;
    fputc(']', file);
    if (ground)
        write_ground(which, ground, user);
    if (water)
        fprintf(file, ",\n\"water\": %g", *water);
    fputs("}\n", file);
    free(which);
    return finish(file);
}
