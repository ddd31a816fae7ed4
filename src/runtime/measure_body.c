/* What posing needs to know of a body's shape, taken from its skin as it stands. */
#include "runtime/loading.h"
#include "runtime/pose.h"

/* One vertex, with the bone that holds most of it. */
typedef struct skin_point {
    const sinew_mesh *mesh;
    uint32_t index, bone;
    vec3 standing;
} skin_point;

typedef struct survey {
    context *ctx;
    sinew_creature *of;
    sinew_pose *pose;
    skin_point *points;
    uint32_t count;
} survey;

static vec3 in_bone(const sinew_creature *of, const skin_point *point, uint32_t bone)
{
    affine inverse = matrix_load(of->bones[bone].shown.inverse_bind);
    return affine_point(&inverse, v3_load(point->mesh->positions + 3 * (size_t)point->index));
}

static void stand(survey *in)
{
    const sinew_creature *of = in->of;
    float *matrices = TEMP(in->ctx, float, 16 * (size_t)of->bone_count);
    in->pose = posing_make(of, TEMP(in->ctx, uint8_t, posing_size(of)));
    posing_sample(in->pose, of->idle, 0);
    posing_matrices(in->pose, true, matrices, of->bone_count);
    posing_place_bones(in->pose, NO_RIGID);
    size_t vertices = 0;
    for (uint32_t m = 0; m < of->mesh_count; m++)
        vertices += of->meshes[m].vertex_count;
    in->points = TEMP(in->ctx, skin_point, vertices);
    for (const sinew_mesh *each = of->meshes; each < of->meshes + of->mesh_count; each++)
        for (size_t v = 0; v < each->vertex_count; v++) {
            context_heed_cancel_at(in->ctx, v);
            skin_point point = {each, (uint32_t)v};
            size_t most = 4 * v;
            for (size_t i = 4 * v; i < 4 * v + 4; i++) {
                affine matrix = matrix_load(matrices + 16 * (size_t)each->bones[i]);
                point.standing =
                    v3_step(point.standing, affine_point(&matrix, v3_load(each->positions + 3 * v)), each->weights[i]);
                most = each->weights[i] > each->weights[most] ? i : most;
            }
            point.bone = each->bones[most];
            if (v3_length(point.standing) < 1e5f)
                in->points[in->count++] = point;
        }
}

/* A bone ends where the child that lies along it starts, or else where its skin does. */
static void measure_bones(const survey *in)
{
    sinew_creature *of = in->of;
    float *counts = TEMP(in->ctx, float, of->bone_count);
    for (const skin_point *each = in->points; each < in->points + in->count; each++) {
        context_heed_cancel_at(in->ctx, (size_t)(each - in->points));
        creature_bone *bone = &of->bones[each->bone];
        vec3 own = in_bone(of, each, each->bone);
        bone->length = greater(bone->length, lesser(own.y, of->size));
        bone->girth += (lesser(v3_length(v3_level(own)), of->size) - bone->girth) / ++counts[each->bone];
    }
    for (uint32_t b = of->bone_count; b-- > 1;) {
        vec3 start = of->binds[b].translation;
        if (of->bones[b].duty != DUTY_HELPER && start.y > 0 && v3_length(v3_level(start)) < 0.01f * start.y)
            of->bones[of->parents[b]].length = start.y;
    }
}

static void list_bones(const survey *in, uint32_t l)
{
    sinew_creature *of = in->of;
    creature_limb *limb = &of->limbs[l];
    for (uint32_t b = 0; b < of->bone_count; b++)
        limb->bone_count += of->bones[b].limb == l;
    uint32_t *bones = KEEP(in->ctx, of, uint32_t, limb->bone_count);
    limb->bones = bones;
    for (uint32_t b = 0; b < of->bone_count; b++)
        if (of->bones[b].limb == l)
            *bones++ = b;
    for (uint32_t i = 0; i < limb->segment_count; i++)
        limb->length += of->bones[limb->segments[i]].length;
    limb->length = greater(limb->length, 1e-3f * of->size);
}

static bool is_of_foot(const sinew_creature *of, uint32_t l, uint32_t bone)
{
    return of->bones[bone].limb == l && creature_descends(of, bone, of->limbs[l].end);
}

/* Any share that the leg has in the vertex is given to the foot. */
static sole_point sole_point_of(const sinew_creature *of, uint32_t l, const skin_point *from)
{
    sole_point made = {0};
    uint32_t count = 0;
    for (size_t i = 4 * (size_t)from->index; i < 4 * (size_t)from->index + 4; i++) {
        if (from->mesh->weights[i] <= 0)
            continue;
        made.bones[count] = is_of_foot(of, l, from->mesh->bones[i]) ? from->mesh->bones[i] : of->limbs[l].end;
        made.weights[count] = from->mesh->weights[i];
        vec3 spot = in_bone(of, from, made.bones[count]);
        made.places[count++] = v3_length(spot) < 1e5f ? spot : v3(0, 0, 0);
    }
    return made;
}

/* The vertices that would be lowest were the foot tipped each way, a little and a lot. */
static void find_sole(const survey *in, uint32_t l)
{
    static const float tips[] = {0.06f, 0.35f, 1.3f};
    enum { WAYS = 8, TRIES = 1 + 3 * WAYS };
    sinew_creature *of = in->of;
    creature_limb *leg = &of->limbs[l];
    const skin_point *lowest[TRIES] = {0};
    vec3 downs[TRIES] = {{0, -1, 0}};
    for (uint32_t i = 1; i < TRIES; i++) {
        float way = 2 * PI * (float)(i % WAYS) / WAYS, tip = tips[(i - 1) / WAYS];
        downs[i] = v3(tip * sine(way), -1, tip * cosine(way));
    }
    for (const skin_point *each = in->points; each < in->points + in->count; each++) {
        context_heed_cancel_at(in->ctx, (size_t)(each - in->points));
        for (uint32_t i = 0, tries = is_of_foot(of, l, each->bone) ? TRIES : 0; i < tries; i++)
            if (!lowest[i] || v3_dot(v3_sub(each->standing, lowest[i]->standing), downs[i]) > 0)
                lowest[i] = each;
    }
    sole_point *sole = KEEP(in->ctx, of, sole_point, TRIES);
    bounds box = NO_BOUNDS;
    for (uint32_t i = 0; i < TRIES && lowest[i]; i++) {
        uint32_t first = 0;
        while (lowest[first] != lowest[i])
            first++;
        if (first == i)
            sole[leg->sole_count++] = sole_point_of(of, l, lowest[i]);
        box = bounds_with(box, lowest[i]->standing);
    }
    if (!leg->sole_count) {
        sole[leg->sole_count++] = (sole_point){{leg->end}, {1}};
        box = bounds_with(box, leg->standing.at);
    }
    leg->sole = sole;
    leg->sole_middle = v3_level(v3_sub(bounds_middle(box), leg->standing.at));
    leg->foot_radius = greater(v3_most(v3_level(bounds_size(box))) / 2, 0.03f * leg->length);
}

static void measure_legs(const survey *in)
{
    sinew_creature *of = in->of;
    of->legs = KEEP(in->ctx, of, uint32_t, of->limb_count);
    of->spacing = FAR;
    for (uint32_t l = 0; l < of->limb_count && of->hips != NONE; l++) {
        creature_limb *leg = &of->limbs[l];
        if (leg->shown.role != SINEW_LEG)
            continue;
        leg->standing = in->pose->placed[leg->end];
        leg->hip = in->pose->placed[leg->segments[0]].at;
        leg->longest = limb_longest_span(in->pose, leg);
        find_sole(in, l);
        for (uint32_t i = 0; i < of->leg_count; i++)
            of->spacing = lesser(of->spacing, v3_distance(of->limbs[of->legs[i]].standing.at, leg->standing.at));
        of->support = bounds_with(of->leg_count ? of->support : NO_BOUNDS, leg->standing.at);
        of->leg_length = of->leg_count ? lesser(of->leg_length, leg->length) : leg->length;
        of->legs[of->leg_count++] = l;
    }
    of->spacing = clamp(of->spacing, 0.15f * of->leg_length, of->leg_length);
}

/* An upright body stays upright on a slope and leans into it; a long or wide one lies along it. */
static void measure_carriage(const survey *in)
{
    sinew_creature *of = in->of;
    float belly = FAR;
    for (const skin_point *each = in->points; each < in->points + in->count; each++) {
        context_heed_cancel_at(in->ctx, (size_t)(each - in->points));
        if (of->bones[each->bone].duty == DUTY_SPINE)
            belly = lesser(belly, each->standing.y);
    }
    of->pitch_share = of->roll_share = 1;
    if (!of->leg_count)
        return;
    vec3 spread = v3_scale(bounds_size(of->support), 1 / of->hips_height);
    float upright = fabsf(quat_rotate(in->pose->placed[of->hips].turn, AXIS_Y).y);
    of->pitch_share = of->leg_count > 2 ? mix(0.4f, 1, smoothstep(0.3f, 1.4f, spread.z))
                                        : mix(0.45f, -0.25f, smoothstep(0.5f, 0.85f, upright));
    of->roll_share = (of->leg_count > 2 ? 1 : 0.4f) * smoothstep(0.2f, 2, spread.x);
    of->most_drop = clamp(0.6f * belly, 0.03f * of->leg_length, 0.25f * of->leg_length);
}

void measure_body(context *ctx, sinew_creature *of)
{
    scratch_mark mark = scratch_begin(ctx);
    survey in = {ctx, of};
    stand(&in);
    bounds box = in.count ? NO_BOUNDS : (bounds){0};
    for (uint32_t i = 0; i < in.count; i++) {
        context_heed_cancel_at(ctx, i);
        box = bounds_with(box, in.points[i].standing);
    }
    of->size = greater(v3_most(bounds_size(box)), 1e-3f);
    of->lowest = box.low.y;
    of->leg_length = of->size / 4;
    of->support = (bounds){v3_mix(box.low, box.high, 0.15f), v3_mix(box.low, box.high, 0.85f)};
    of->hips_height = of->hips == NONE ? of->size / 2 : greater(in.pose->placed[of->hips].at.y, 0.01f * of->size);
    if (of->rigged) {
        measure_bones(&in);
        for (uint32_t l = 0; l < of->limb_count; l++)
            list_bones(&in, l);
        measure_legs(&in);
        measure_carriage(&in);
    }
    scratch_rewind(ctx, mark);
}
