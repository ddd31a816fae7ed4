/* What posing needs to know of a body's shape, taken from its skin as it stands. */
#include "base/text.h"
#include "runtime/loading.h"
#include "runtime/pose.h"

/* One vertex, with the bone that holds most of it. */
typedef struct standing_vertex {
    const sinew_mesh *mesh;
    uint32_t index, bone;
    vec3 standing;
} standing_vertex;

typedef struct survey {
    context *ctx;
    sinew_creature *of;
    sinew_pose *pose;
    standing_vertex *points;
    uint32_t count;
} survey;

static vec3 in_bone(const sinew_creature *of, const standing_vertex *point, uint32_t bone)
{
    affine inverse = matrix_load(of->bones[bone].inverse_bind);
    return affine_point(&inverse, v3_load(point->mesh->positions + 3 * (size_t)point->index));
}

static void stand(survey *in)
{
    const sinew_creature *of = in->of;
    in->pose = posing_make(of, TEMP(in->ctx, uint8_t, posing_size(of)));
    posing_sample(in->pose, of->idle, 0);
    posing_place_bones(in->pose, NO_RIGID);
    size_t vertices = 0;
    for (uint32_t m = 0; m < of->mesh_count; m++)
        vertices += of->meshes[m].vertex_count;
    in->points = TEMP(in->ctx, standing_vertex, vertices);
    for (const sinew_mesh *each = of->meshes; each < of->meshes + of->mesh_count; each++) {
        if (!mesh_is_solid(each) || text_equal(each->name, "gear")) /* a spear makes the body no larger */
            continue;
        float *standing = TEMP_UNSET(in->ctx, float, 3 * (size_t)each->vertex_count);
        posing_vertices(in->pose, each, standing, NULL, NULL, each->vertex_count);
        for (size_t v = 0; v < each->vertex_count; v++) {
            context_heed_cancel_at(in->ctx, v);
            if (v3_length(v3_load(standing + 3 * v)) < FARTHEST_BONE)
                in->points[in->count++] =
                    (standing_vertex){each, (uint32_t)v, each->bones[4 * v], v3_load(standing + 3 * v)};
        }
    }
}

static bool is_of_foot(const sinew_creature *of, uint32_t l, uint32_t bone)
{
    return of->rig.bones[bone].limb == l && skeleton_descends(&of->rig, bone, of->rig.limbs[l].end);
}

/* Any share that the leg has in the vertex is given to the foot. */
static skin_vertex sole_point_of(const sinew_creature *of, uint32_t l, const standing_vertex *from)
{
    skin_vertex made = {0};
    uint32_t count = 0;
    for (size_t i = 4 * (size_t)from->index; i < 4 * (size_t)from->index + 4; i++) {
        if (from->mesh->weights[i] <= 0)
            continue;
        made.bones[count] = is_of_foot(of, l, from->mesh->bones[i]) ? from->mesh->bones[i] : of->rig.limbs[l].end;
        made.weights[count] = from->mesh->weights[i];
        vec3 spot = in_bone(of, from, made.bones[count]);
        made.places[count++] = v3_length(spot) < FARTHEST_BONE ? spot : v3(0, 0, 0);
    }
    return made;
}

/* The vertices that would be lowest were the foot tipped each way, a little and a lot. */
static void find_sole(const survey *in, creature_leg *leg)
{
    static const float tips[] = {0.06f, 0.35f, 1.3f};
    enum { WAYS = 8, TRIES = 1 + 3 * WAYS };
    sinew_creature *of = in->of;
    uint32_t l = leg->limb;
    const standing_vertex *lowest[TRIES] = {0};
    vec3 downs[TRIES] = {{0, -1, 0}};
    for (uint32_t i = 1; i < TRIES; i++) {
        float way = 2 * PI * (float)(i % WAYS) / WAYS, tip = tips[(i - 1) / WAYS];
        downs[i] = v3(tip * sine(way), -1, tip * cosine(way));
    }
    for (const standing_vertex *each = in->points; each < in->points + in->count; each++) {
        context_heed_cancel_at(in->ctx, (size_t)(each - in->points));
        for (uint32_t i = 0, tries = is_of_foot(of, l, each->bone) ? TRIES : 0; i < tries; i++)
            if (!lowest[i] || v3_dot(v3_sub(each->standing, lowest[i]->standing), downs[i]) > 0)
                lowest[i] = each;
    }
    skin_vertex *sole = KEEP(in->ctx, of, skin_vertex, TRIES);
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
        sole[leg->sole_count++] = (skin_vertex){{leg->chain.end}, {1}};
        box = bounds_with(box, leg->standing.at);
    }
    leg->sole = sole;
    leg->sole_middle = v3_level(v3_sub(bounds_middle(box), leg->standing.at));
    leg->foot_radius = greater(v3_most(v3_level(bounds_size(box))) / 2, 0.03f * leg->chain.length);
}

static void find_fellow(sinew_creature *of, creature_leg *leg)
{
    const float PASSING_ROOM = 1.15f;
    float nearest = 0.5f * leg->chain.length;
    leg->fellow = NONE;
    for (uint32_t i = 0; i < of->leg_count; i++) {
        float off = v3_distance(of->legs[i].standing.at, v3_mirror(leg->standing.at));
        if (of->legs[i].chain.side * leg->chain.side < 0 && off < nearest) {
            nearest = off;
            leg->fellow = i;
        }
    }
    for (uint32_t i = 0; i < leg->chain.bone_count; i++)
        if (leg->chain.bones[i] > leg->chain.first)
            leg->width = greater(leg->width, 2 * PASSING_ROOM * of->bones[leg->chain.bones[i]].radius);
}

static void measure_legs(const survey *in)
{
    sinew_creature *of = in->of;
    of->legs = KEEP(in->ctx, of, creature_leg, of->rig.limb_count);
    of->spacing = FAR;
    for (uint32_t l = 0; l < of->rig.limb_count; l++) {
        of->rig.limbs[l].length = greater(of->rig.limbs[l].length, 1e-3f * of->rig.size);
        if (of->rig.limbs[l].role != SINEW_LEG || of->hips == NONE)
            continue;
        creature_leg *leg = &of->legs[of->leg_count];
        *leg = (creature_leg){l, of->rig.limbs[l]};
        leg->standing = in->pose->placed[leg->chain.end];
        leg->hip = in->pose->placed[leg->chain.segments[0]].at;
        leg->longest = ik_longest_span(&of->rig, l);
        find_sole(in, leg);
        for (uint32_t i = 0; i < of->leg_count; i++)
            of->spacing = lesser(of->spacing, v3_distance(of->legs[i].standing.at, leg->standing.at));
        of->support = bounds_with(of->leg_count ? of->support : NO_BOUNDS, leg->standing.at);
        of->leg_length = of->leg_count ? lesser(of->leg_length, leg->chain.length) : leg->chain.length;
        of->leg_count++;
    }
    for (uint32_t i = 0; i < of->leg_count; i++)
        find_fellow(of, &of->legs[i]);
    of->spacing = clamp(of->spacing, 0.15f * of->leg_length, of->leg_length);
}

/* An upright body stays upright on a slope and leans into it; a long or wide one lies along it. */
static void measure_carriage(const survey *in)
{
    sinew_creature *of = in->of;
    float belly = FAR;
    for (const standing_vertex *each = in->points; each < in->points + in->count; each++) {
        context_heed_cancel_at(in->ctx, (size_t)(each - in->points));
        if (of->rig.bones[each->bone].kind == BONE_SPINE)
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
    of->rig.size = greater(v3_most(bounds_size(box)), 1e-3f);
    of->lowest = box.low.y;
    of->leg_length = of->rig.size / 4;
    of->support = (bounds){v3_mix(box.low, box.high, 0.15f), v3_mix(box.low, box.high, 0.85f)};
    of->hips_height =
        of->hips == NONE ? of->rig.size / 2 : greater(in.pose->placed[of->hips].at.y, 0.01f * of->rig.size);
    if (of->rigged) {
        measure_legs(&in);
        measure_carriage(&in);
    }
    scratch_rewind(ctx, mark);
}
