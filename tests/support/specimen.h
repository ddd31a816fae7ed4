/* A built creature, read back from its GLB as a game would read it, and creature files written inside a test.
 * In those files ' stands for ", and "sinew": 1 and the outer braces are added. */
#ifndef SINEW_TESTS_SPECIMEN_H
#define SINEW_TESTS_SPECIMEN_H

#include "base/mesh.h"
#include "io/scene.h"
#include "support/building.h"

/* A mesh node's triangles, with the vertices that seams split joined again. */
typedef struct shell {
    mesh mesh;
    uint32_t *joints; /* four a vertex */
    float *shares;
    const scene_primitive *source; /* NULL if the GLB has no such node */
} shell;

typedef struct specimen {
    built built;
    const scene *scene;
    const json *manifest;
    shell skin, pieces, tongue;
} specimen;

/* The whole text of a file with these members, which start on line 2. */
const char *file_text(context *ctx, const char *members);
/* Writes that text beside the creatures that the calls below build, and gives its path. */
const char *write_beside(context *ctx, const char *name, const char *members);
/* Builds the members as creature.jsonc. A full build has the smallest maps unless `options` says otherwise. */
built build_members(context *ctx, sinew_options options, const char *members);

/* These fail the test on bad input, but not on a failed check. */
specimen specimen_from(context *ctx, built result);
specimen specimen_draft(context *ctx, const char *format, ...) PRINTF_LIKE(2, 3);
specimen specimen_build(context *ctx, const char *format, ...) PRINTF_LIKE(2, 3);

/* The members must be refused as bad input with this code and no output, at the character after the ^ in them,
 * and the message must hold `words`. */
sinew_finding require_refusal(context *ctx, const char *members, const char *code, const char *words);
/* The same for a fault in another file, `name`, which the creature's members refer to. */
sinew_finding require_refusal_in(context *ctx, const char *creature, const char *name, const char *members,
                                 const char *code, const char *words);

/* These fail the test if there is no such node or clip. */
uint32_t specimen_node(const specimen *of, const char *name);
const scene_animation *specimen_clip(const specimen *of, const char *name);
/* The number of the clip's last frame, at 30 a second. */
uint32_t specimen_last_frame(const specimen *of, const char *clip);

/* Each node's matrix in the world; a NULL clip gives the bind pose. */
affine *specimen_pose(context *ctx, const specimen *of, const char *clip, float frame);
vec3 specimen_joint(context *ctx, const specimen *of, const char *bone, const char *clip, float frame);
/* The bone's rotation against its parent. */
quat specimen_turn(context *ctx, const specimen *of, const char *bone, const char *clip, float frame);
mesh specimen_deform(context *ctx, const specimen *of, const shell *part, const affine *pose);

const char *specimen_bone_of(const specimen *of, const shell *part, uint32_t vertex, uint32_t nth);
/* The vertex's weight from all bones whose names hold `word`. */
float specimen_share(const specimen *of, const shell *part, uint32_t vertex, const char *word);

/* The value at a path such as "clips.walk.speed", or NULL. */
const json *json_path(context *ctx, const json *root, const char *path);
/* Fails the test unless there is a number there. */
double number_at(context *ctx, const json *root, const char *path);
/* For each joint of the skin, the matrix that takes a bound vertex into the world. */
void scene_skin_matrices(const scene_skin *skin, const affine *worlds, affine *matrices);

#endif
