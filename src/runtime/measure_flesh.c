/* What a creature collides by: a solid for each capsule and digit, the pairs of those that could meet, and the skin's
 * outermost points. */
#include "runtime/loading.h"
#include "runtime/pose.h"

#include <string.h>

enum { MOST_SOLID_BONES = 256 }; /* more than any build has; the pairs grow with the square */
enum { MOMENTS_A_CLIP = 24 };    /* at which a gait's overlaps are measured */
enum { WAYS = 64 };              /* in which the outermost point is found: a ball then sinks by 3 % of its radius */
static const float HULL_GRAIN = 0.012f;   /* of the body's size: points that are nearer each other count as one */
static const float THINNEST = 1e-4f;      /* the same: the radius of a solid that a file says has all but none */
static const float LEAST_MASS = 1e-4f;    /* of the whole, for a part that a file says has none */
static const float TRUNK_CURL = 0.6f;     /* of their distance, that two places on a trunk stay apart as it bends */
static const float PRESSED_BELLY = 0.02f; /* leg lengths */
static const float SOLID_FIT = 0.002f;    /* of the body's size: room for what lies between the moments */

static solid solid_of(const sinew_creature *of, uint32_t b, float whole_mass)
{
    const sinew_bone *part = &of->bones[b];
    const struct bone *own = &of->rig.bones[b];
    if (part->radius > 0) {
        vec3 from = v3_load(part->from), to = v3_load(part->to);
        float radius = greater(part->radius, THINNEST * of->rig.size);
        return (solid){v3_mix(from, to, 0.5f), quat_between(AXIS_Y, v3_unit_or(v3_sub(to, from), AXIS_Y)),
                       v3(radius, v3_distance(from, to) / 2 + radius, radius),
                       greater(part->mass, LEAST_MASS * whole_mass)};
    }
    float girth = greater(lesser(bone_girth(own), own->end_radius.x), THINNEST * of->rig.size);
    girth = own->kind == BONE_DIGIT || own->kind == BONE_TOES ? girth : 0;
    return (solid){v3_scale(own->end, 0.5f), NO_TURN, v3(girth, greater(own->end.y / 2, girth), girth)};
}

/* The bone from which it swings, and how far its flesh can get from there. */
static float swing_of(const sinew_creature *of, const solid *solids, uint32_t b, uint32_t *root)
{
    uint32_t limb = of->rig.bones[b].limb;
    float reach = v3_length(solids[b].centre) + solids[b].half.y;
    for (; of->bones[b].parent != NONE; b = of->bones[b].parent) {
        const struct bone *above = &of->rig.bones[of->bones[b].parent];
        if (above->kind != BONE_NECK && (limb == NONE || above->limb != limb))
            break;
        reach += v3_length(of->rig.bind.offsets[b]);
    }
    *root = b;
    return reach;
}

/* A centipede's first leg never meets its last. */
static uint32_t drop_far_pairs(const sinew_creature *of, const solid *solids, const rigid *bound, clearance_pair *pairs,
                               uint32_t count)
{
    uint32_t kept = 0, a, b;
    for (uint32_t i = 0; i < count; i++) {
        float reach = swing_of(of, solids, pairs[i].limb_bone, &a) + swing_of(of, solids, pairs[i].obstacle, &b);
        if (TRUNK_CURL * v3_distance(bound[a].at, bound[b].at) < reach)
            pairs[kept++] = pairs[i];
    }
    return kept;
}

/* A capsule is rounder than the skin. The compiler kept the skin clear, so what a clip does is no overlap. */
static void allow_clip(context *ctx, sinew_pose *pose, uint32_t clip, clearance_pair *pairs)
{
    const sinew_creature *of = pose->of;
    for (uint32_t moment = 0; clip != NONE && moment < MOMENTS_A_CLIP; moment++) {
        context_heed_cancel(ctx);
        posing_sample(pose, clip, of->clips[clip].shown.seconds * (float)moment / MOMENTS_A_CLIP);
        posing_place_bones(pose, NO_RIGID);
        const solid_line *lines = solid_lines(pose);
        for (clearance_pair *each = pairs; each < pairs + of->flesh.pair_count; each++)
            if (solids_are_near(of->flesh.solids, lines, *each, 0))
                each->allowed += greater(
                    clearance_depth(&of->rig, pose->placed, of->flesh.solids, *each) + SOLID_FIT * of->rig.size, 0);
    }
}

/* The bone that the skin goes with, when helpers and soft masses are left where they are bound. */
static uint32_t rigid_holder(const sinew_creature *of, uint32_t b)
{
    const struct bone *own = &of->rig.bones[b];
    if (own->kind == BONE_HELPER && own->swing_share > 0.75f)
        return own->helps;
    return (own->kind == BONE_HELPER || own->kind == BONE_FLESH || own->kind == BONE_FACE) && own->parent != NONE
               ? own->parent
               : b;
}

/* A Fibonacci lattice. */
static vec3 way_of(uint32_t i)
{
    const float GOLDEN_ANGLE = 2.39996f;
    float y = 1 - 2 * (float)i / (WAYS - 1), out = sqrtf(greater(1 - square(y), 0));
    return v3(out * sine(GOLDEN_ANGLE * (float)i), y, out * cosine(GOLDEN_ANGLE * (float)i));
}

typedef struct outermost {
    vec3 point;
    const sinew_mesh *mesh;
    size_t vertex;
} outermost;

static vec3 in_bone(const sinew_creature *of, const sinew_mesh *from, size_t vertex, uint32_t b)
{
    affine inverse = matrix_load(of->bones[b].inverse_bind);
    vec3 point = affine_point(&inverse, v3_load(from->positions + 3 * vertex));
    return v3_length(point) < FARTHEST_BONE ? point : v3(0, 0, 0);
}

static hull hull_of(context *ctx, sinew_creature *of, const outermost *found)
{
    vec3 points[WAYS];
    skin_vertex skin[WAYS];
    hull made = {0};
    for (const outermost *each = found; each < found + WAYS; each++) {
        bool apart = true;
        for (uint32_t k = 0; apart && k < made.count; k++)
            apart = v3_distance(points[k], each->point) > HULL_GRAIN * of->rig.size;
        for (uint32_t k = 0; apart && k < 4; k++) {
            uint32_t b = skin[made.count].bones[k] = each->mesh->bones[4 * each->vertex + k];
            skin[made.count].weights[k] = each->mesh->weights[4 * each->vertex + k];
            skin[made.count].places[k] = in_bone(of, each->mesh, each->vertex, b);
        }
        if (apart)
            points[made.count++] = each->point;
    }
    made.points = memcpy(KEEP(ctx, of, vec3, made.count), points, made.count * sizeof *points);
    made.skin = memcpy(KEEP(ctx, of, skin_vertex, made.count), skin, made.count * sizeof *skin);
    made.middle = bounds_middle(bounds_of(points, made.count));
    for (uint32_t i = 0; i < made.count; i++)
        made.radius = greater(made.radius, v3_distance(points[i], made.middle));
    return made;
}

static void find_hulls(context *ctx, sinew_creature *of)
{
    outermost *found = TEMP(ctx, outermost, (size_t)WAYS * of->rig.bone_count);
    vec3 ways[WAYS];
    for (uint32_t i = 0; i < WAYS; i++)
        ways[i] = way_of(i);
    for (const sinew_mesh *each = of->meshes; each < of->meshes + of->mesh_count; each++) {
        for (size_t v = 0; mesh_is_solid(each) && v < each->vertex_count; v++) {
            context_heed_cancel_at(ctx, v);
            size_t b = rigid_holder(of, each->bones[4 * v]);
            vec3 point = in_bone(of, each, v, (uint32_t)b);
            outermost *own = found + WAYS * b;
            for (uint32_t i = 0; i < WAYS; i++)
                if (!own[i].mesh || v3_dot(v3_sub(point, own[i].point), ways[i]) > 0)
                    own[i] = (outermost){point, each, v};
        }
    }
    hull *hulls = KEEP(ctx, of, hull, of->rig.bone_count);
    for (size_t b = 0; b < of->rig.bone_count; b++)
        if (found[WAYS * b].mesh)
            hulls[b] = hull_of(ctx, of, found + WAYS * b);
    of->hulls = hulls;
}

/* A belly that all but drags as it walks leaves the trunk little room to sink. */
static void spare_belly(sinew_creature *of, sinew_pose *pose, uint32_t clip)
{
    float lowest = FAR;
    for (uint32_t moment = 0; clip != NONE && moment < MOMENTS_A_CLIP; moment++) {
        posing_sample(pose, clip, of->clips[clip].shown.seconds * (float)moment / MOMENTS_A_CLIP);
        posing_place_bones(pose, NO_RIGID);
        for (uint32_t b = 0; b < of->rig.bone_count; b++)
            for (uint32_t i = 0; of->rig.bones[b].kind == BONE_SPINE && i < of->hulls[b].count; i++)
                lowest = lesser(lowest, skin_vertex_place(&of->hulls[b].skin[i], pose->placed).y);
    }
    of->most_drop = lesser(of->most_drop, greater(lowest, 0) + PRESSED_BELLY * of->leg_length);
}

void measure_flesh(context *ctx, sinew_creature *of)
{
    uint32_t bones = of->rig.bone_count;
    if (!of->rigged || of->hips == NONE || of->bones[of->hips].parent != 0 || !(of->bones[of->hips].radius > 0) ||
        bones > MOST_SOLID_BONES)
        return;
    scratch_mark mark = scratch_begin(ctx);
    sinew_pose *pose = posing_make(of, TEMP(ctx, uint8_t, posing_size(of)));
    posing_place_bones(pose, NO_RIGID);
    solid *solids = KEEP(ctx, of, solid, bones);
    float mass = 0;
    for (uint32_t b = 0; b < bones; b++)
        mass += of->bones[b].mass;
    for (uint32_t b = 0; b < bones; b++)
        solids[b] = solid_of(of, b, mass > 0 ? mass : 1);
    clearance_pair *all = TEMP_UNSET(ctx, clearance_pair, (size_t)bones * bones);
    uint32_t count = drop_far_pairs(of, solids, pose->placed, all, clearance_list(&of->rig, solids, pose->placed, all));
    clearance_pair *pairs = memcpy(KEEP(ctx, of, clearance_pair, count), all, count * sizeof *all);
    of->flesh = (clearance){solids, pairs, count};
    allow_clip(ctx, pose, of->idle, pairs);
    for (uint32_t g = 0; g < of->gait_count; g++)
        allow_clip(ctx, pose, of->gaits[g].clip, pairs);
    for (uint32_t m = 0; m < of->mode_count; m++)
        for (uint32_t s = 0; s < STROKE_COUNT; s++)
            if (s == STROKE_USUAL || of->modes[m].clips[s] != NONE)
                allow_clip(ctx, pose, of->modes[m].clips[s], pairs);
    find_hulls(ctx, of);
    spare_belly(of, pose, of->gaits[0].clip);
    scratch_rewind(ctx, mark);
}
