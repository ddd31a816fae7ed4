#include "compile/model/strain.h"

#include "anim/spring.h"
#include "base/lanes.h"
#include "compile/model/strain_kernel.h"

#include <string.h>

/* Stretches are sorted into bins a hundredth wide; the last takes all that is over. */
enum { BINS = 512, BINS_A_UNIT = 100 };
static const float SHEET_STRETCH = 2, LEAST_STRETCH = 1.05f;
static const float FORGIVEN_AREA = 0.001f;
static const float MOUTH_SHARE = 0.02f;       /* skin that the jaw or tongue pulls by more stretches by design */
static const float RIGID_DIFFERENCE = 0.002f; /* of weights: too little to stretch even a short edge far from a joint */

typedef struct stretch_bin {
    float area, most;
} stretch_bin;

typedef struct strain_gauge {
    const body *body;
    const mesh *mesh;
    const weights *weights;
    bone_poses *bones;
    point_poses *posed; /* for each vertex */
    bool *is_posed;
    stretch_bin (*bins)[BINS]; /* for each lane */
    void (*skin_point)(const bone_poses *bones, const weights *bound, vec3 point, point_poses *out);
    float (*stretch)(const vec3 before[3], const point_poses *const after[3], float *each);
} strain_gauge;

static bool is_in_mouth(const strain_gauge *gauge, const uint32_t *corners)
{
    for (uint32_t i = 0; i < 3 * 4; i++) {
        const weights *held = &gauge->weights[corners[i / 4]];
        bone_kind kind = gauge->body->bones[held->bones[i % 4]].kind;
        if ((kind == BONE_JAW || kind == BONE_TONGUE) && held->shares[i % 4] > MOUTH_SHARE)
            return true;
    }
    return false;
}

static tissue_triangles list_tissue(context *ctx, const strain_gauge *gauge, uint32_t first, uint32_t end)
{
    tissue_triangles listed = {TEMP_UNSET(ctx, uint32_t, end - first)};
    for (uint32_t t = first; t < end; t++) {
        const uint32_t *corners = mesh_triangle(gauge->mesh, t);
        if (is_in_mouth(gauge, corners))
            continue;
        listed.area += v3_length(mesh_normal(gauge->mesh, t));
        if (strain_may_bend(gauge->weights, corners, RIGID_DIFFERENCE))
            listed.items[listed.count++] = t;
    }
    return listed;
}

/* A soft body's root is scaled after the bones are posed. */
static void squashed_matrices(const body *of, const pose *frame, affine *out)
{
    pose_skin(of, frame, out);
    vec3 scale = squash_scale(frame->squash);
    for (affine *m = out; of->soft && m < out + of->bone_count; m++)
        *m = (affine){v3_mul(m->x, scale), v3_mul(m->y, scale), v3_mul(m->z, scale), v3_mul(m->origin, scale)};
}

static void load_frames(const strain_gauge *gauge, const pose *frames, uint32_t count)
{
    affine matrices[MOST_BONES];
    memset(gauge->bones, 0, gauge->body->bone_count * sizeof *gauge->bones);
    memset(gauge->is_posed, 0, gauge->mesh->vertex_count);
    for (uint32_t lane = 0; lane < count; lane++) {
        squashed_matrices(gauge->body, &frames[lane], matrices);
        strain_set_pose(gauge->bones, lane, matrices, gauge->body->bone_count, 1);
    }
}

/* The square of the triangle's stretch in each lane, and the greatest of those. */
static float measure_triangle(const strain_gauge *gauge, uint32_t t, float *squares)
{
    vec3 before[3];
    const point_poses *after[3];
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t v = mesh_triangle(gauge->mesh, t)[k];
        before[k] = gauge->mesh->positions[v];
        after[k] = &gauge->posed[v];
        if (!gauge->is_posed[v])
            gauge->skin_point(gauge->bones, &gauge->weights[v], before[k], &gauge->posed[v]);
        gauge->is_posed[v] = true;
    }
    return gauge->stretch(before, after, squares);
}

/* One frame's figures so far. Once the bins from `lowest` up hold the forgiven area, nothing milder matters. */
typedef struct strain_tally {
    stretch_bin *bins;
    uint32_t lowest;
    float area, sheet; /* in those bins, and past twice its length */
} strain_tally;

/* Gives the square of the least stretch that still matters. */
static float tally_add(strain_tally *to, float stretch, float area, float forgiven)
{
    uint32_t bin = (uint32_t)lesser((stretch - 1) * BINS_A_UNIT, BINS - 1);
    to->sheet += stretch > SHEET_STRETCH ? area : 0;
    to->bins[bin] = (stretch_bin){to->bins[bin].area + area, greater(to->bins[bin].most, stretch)};
    to->area += bin >= to->lowest ? area : 0;
    while (to->lowest < BINS - 1 && to->area - to->bins[to->lowest].area > forgiven)
        to->area -= to->bins[to->lowest++].area;
    return square(clamp(1 + (float)to->lowest / BINS_A_UNIT, LEAST_STRETCH, SHEET_STRETCH));
}

static void measure_tissue(const strain_gauge *gauge, const tissue_triangles *of, uint32_t frames, tissue_strain *out)
{
    float squares[STRAIN_POSES], matters[STRAIN_POSES], forgiven = FORGIVEN_AREA * of->area;
    strain_tally tallies[STRAIN_POSES];
    if (of->count)
        memset(gauge->bins, 0, frames * sizeof *gauge->bins);
    for (uint32_t lane = 0; lane < STRAIN_POSES; lane++) {
        tallies[lane] = (strain_tally){gauge->bins[lane]};
        matters[lane] = lane < frames ? square(LEAST_STRETCH) : FAR;
    }
    for (const uint32_t *t = of->items; t < of->items + of->count; t++) {
        if (!(measure_triangle(gauge, *t, squares) > square(LEAST_STRETCH)))
            continue;
        uint32_t over = 0;
        for (uint32_t lane = 0; lane < STRAIN_POSES; lane += LANES)
            over |= lanes_bits(lanes_load(squares + lane) > lanes_load(matters + lane)) << lane;
        float area = over ? v3_length(mesh_normal(gauge->mesh, *t)) : 0;
        for (; over; over &= over - 1) {
            int lane = __builtin_ctz(over);
            matters[lane] = tally_add(&tallies[lane], sqrtf(squares[lane]), area, forgiven);
        }
    }
    for (uint32_t lane = 0; lane < frames; lane++) {
        const strain_tally *seen = &tallies[lane];
        out[lane] = (tissue_strain){seen->sheet > 0 ? 100 * seen->sheet / of->area : 0,
                                    seen->area > forgiven ? seen->bins[seen->lowest].most : 1};
    }
}

/* A joint pulls two corners apart by how far its turn carries the skin there, times the difference in how much of
 * their weight hangs from it. The triangle's area is shared out in that proportion. */
static void blame_triangle(const strain_gauge *gauge, const affine *matrices, uint32_t t, float percent, float *blame)
{
    const body *of = gauge->body;
    const uint32_t *corners = mesh_triangle(gauge->mesh, t);
    float below[MOST_BONES][3] = {0}, pulls[MOST_BONES] = {0}, whole = 0;
    for (uint32_t i = 0; i < 3 * 4; i++) {
        const weights *held = &gauge->weights[corners[i / 4]];
        for (uint32_t b = held->bones[i % 4]; b != NONE; b = of->bones[b].parent)
            below[b][i / 4] += held->shares[i % 4];
    }
    vec3 point = gauge->mesh->positions[corners[0]];
    for (uint32_t b = HIPS_BONE + 1; b < of->bone_count; b++) {
        const bone *joint = &of->bones[b];
        const float *held = below[b];
        float spread = greater(greater(held[0], held[1]), held[2]) - lesser(lesser(held[0], held[1]), held[2]);
        float pull =
            spread * v3_distance(affine_point(&matrices[b], point), affine_point(&matrices[joint->parent], point));
        pulls[joint->kind == BONE_HELPER ? joint->helps : b] += pull;
        whole += pull;
    }
    for (uint32_t b = 0; whole > 0 && b < of->bone_count; b++)
        blame[b] += percent * pulls[b] / whole;
}

static void blame_joints(const strain_gauge *gauge, const tissue_triangles tissues[2], const pose *frame, float *blame)
{
    affine matrices[MOST_BONES];
    float squares[STRAIN_POSES];
    pose_skin(gauge->body, frame, matrices);
    load_frames(gauge, frame, 1);
    for (const tissue_triangles *of = tissues; of < tissues + 2; of++)
        for (const uint32_t *t = of->items; t < of->items + of->count; t++)
            if (measure_triangle(gauge, *t, squares) > square(SHEET_STRETCH))
                blame_triangle(gauge, matrices, *t, 100 * v3_length(mesh_normal(gauge->mesh, *t)) / of->area, blame);
}

static float load_of(tissue_strain of)
{
    return greater(of.sheet / STRAIN_SHEET_LIMIT, of.stretch / STRAIN_STRETCH_LIMIT);
}

strain_subject strain_subject_make(context *ctx, const body *of, const skin *on, const weights *bound)
{
    const strain_gauge gauge = {of, &on->mesh, bound};
    const uint32_t end = on->mesh.triangle_count;
    return (strain_subject){of,
                            &on->mesh,
                            bound,
                            {list_tissue(ctx, &gauge, 0, on->closed_triangles),
                             list_tissue(ctx, &gauge, end - on->membrane_triangles, end)}};
}

take_strain strain_of_take(context *ctx, const strain_subject *on, const take *played)
{
    const body *of = on->body;
    const tissue_triangles *tissues = on->tissues;
    take_strain made = {TEMP(ctx, frame_strain, played->frame_count), .blame = TEMP(ctx, float, of->bone_count)};
    scratch_mark mark = scratch_begin(ctx);
    const strain_gauge gauge = {of,
                                on->mesh,
                                on->weights,
                                .bones = TEMP_UNSET(ctx, bone_poses, of->bone_count),
                                .posed = TEMP_UNSET(ctx, point_poses, on->mesh->vertex_count),
                                .is_posed = TEMP_UNSET(ctx, bool, on->mesh->vertex_count),
                                .bins = (stretch_bin(*)[BINS])TEMP_UNSET(ctx, stretch_bin, (size_t)STRAIN_POSES * BINS),
                                .skin_point = CHOOSE_KERNEL(ctx, strain_skin),
                                .stretch = CHOOSE_KERNEL(ctx, strain_stretch)};
    for (uint32_t first = 0; first < played->frame_count; first += STRAIN_POSES) {
        context_heed_cancel(ctx);
        uint32_t count = lesser_count(STRAIN_POSES, played->frame_count - first);
        tissue_strain skins[STRAIN_POSES], membranes[STRAIN_POSES];
        load_frames(&gauge, played->frames + first, count);
        measure_tissue(&gauge, &tissues[0], count, skins);
        measure_tissue(&gauge, &tissues[1], count, membranes);
        for (uint32_t lane = 0; lane < count; lane++) {
            float load = greater(load_of(skins[lane]), load_of(membranes[lane]));
            made.frames[first + lane] = (frame_strain){skins[lane], membranes[lane], load};
            made.worst_frame = load > made.frames[made.worst_frame].load ? first + lane : made.worst_frame;
        }
    }
    const frame_strain *worst = &made.frames[made.worst_frame];
    if (played->frame_count && worst->skin.sheet + worst->membrane.sheet > 0)
        blame_joints(&gauge, tissues, &played->frames[made.worst_frame], made.blame);
    scratch_rewind(ctx, mark);
    return made;
}
