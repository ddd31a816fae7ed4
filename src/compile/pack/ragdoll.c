/* A capsule, a mass and joint limits for each main bone, for hit tests and ragdolls. */
#include "base/jobs.h"
#include "compile/pack/pack.h"
#include "geom/capsule.h"

enum { POINTS_A_PART = 64, FEWEST_POINTS = 8 };
static const float WATER = 1000;         /* kilograms a cubic metre */
static const float LEAST_SHARE = 0.002f; /* of the whole mass; solvers shake when neighbours differ too much */

/* The skin that a part holds most of. */
typedef struct held_skin {
    float area, volume;
    vec3 facing;  /* its normals times their areas, which cancel where it goes right round */
    float passed; /* area, while points are picked */
    vec3 points[POINTS_A_PART];
    uint32_t point_count;
} held_skin;

/* Toes, digits, tongues and helpers go with the bone above them. */
static bool is_main(const bone *of)
{
    return of->kind == BONE_SPINE || of->kind == BONE_NECK || of->kind == BONE_HEAD || of->kind == BONE_JAW ||
           of->kind == BONE_GIRDLE || of->kind == BONE_SEGMENT || of->kind == BONE_END;
}

static void choose_parts(context *ctx, packing *of, uint32_t *part_of)
{
    const body *rig = of->body;
    of->made.ragdoll.items = NEW(ctx, ragdoll_part, rig->bone_count);
    for (uint32_t b = 0; b < rig->bone_count; b++) {
        uint32_t above = rig->bones[b].parent == NONE ? NONE : part_of[rig->bones[b].parent];
        part_of[b] = is_main(&rig->bones[b]) ? of->made.ragdoll.count++ : above;
        if (is_main(&rig->bones[b]))
            of->made.ragdoll.items[part_of[b]] =
                (ragdoll_part){b, above == NONE ? NONE : of->made.ragdoll.items[above].bone};
    }
    /* A helper that takes a bone's whole swing is its sibling, yet holds its skin. */
    for (uint32_t b = 0; b < rig->bone_count; b++)
        if (rig->bones[b].kind == BONE_HELPER && rig->bones[b].swing_share > 0.75f)
            part_of[b] = part_of[rig->bones[b].helps];
}

static uint32_t holder_of(const weights *held, const uint32_t *part_of)
{
    uint32_t best = 0;
    float most = 0;
    for (uint32_t k = 0; k < 4; k++) {
        uint32_t holder = part_of[held->bones[k]];
        float share = 0;
        for (uint32_t other = k; other < 4; other++)
            share += part_of[held->bones[other]] == holder ? held->shares[other] : 0;
        if (holder != NONE && share > most) {
            most = share;
            best = holder;
        }
    }
    return best;
}

static vec3 middle_of(const mesh *from, uint32_t triangle)
{
    const uint32_t *corners = mesh_triangle(from, triangle);
    return v3_scale(
        v3_add(v3_add(from->positions[corners[0]], from->positions[corners[1]]), from->positions[corners[2]]),
        1.0f / 3);
}

/* Gives the whole skin's volume. A patch is open at its joints, so its own volume comes from a field that points
 * straight out from the bone: none of that passes through the missing ends. */
static float survey_skin(context *ctx, const packing *of, const uint32_t *part_of, held_skin *patches)
{
    const surface *outside = &of->look->surfaces[SURFACE_SKIN];
    const mesh *closed = &outside->mesh;
    uint32_t *holders = TEMP(ctx, uint32_t, closed->triangle_count);
    float *areas = TEMP(ctx, float, closed->triangle_count);
    double whole = 0;
    for (uint32_t t = 0; t < closed->triangle_count; t++) {
        holders[t] = holder_of(&outside->weights[mesh_triangle(closed, t)[t % 3]], part_of);
        const bone *on = &of->body->bones[of->made.ragdoll.items[holders[t]].bone];
        vec3 normal = mesh_normal(closed, t), middle = middle_of(closed, t);
        areas[t] = v3_length(normal) / 2;
        patches[holders[t]].area += areas[t];
        patches[holders[t]].facing = v3_step(patches[holders[t]].facing, normal, 0.5f);
        patches[holders[t]].volume += v3_dot(v3_across(v3_sub(middle, on->start), on->frame.y), normal) / 4;
        whole += v3_dot(middle, normal) / 6;
    }
    for (uint32_t t = 0; t < closed->triangle_count; t++) {
        held_skin *to = &patches[holders[t]];
        to->passed += areas[t];
        while (to->point_count < POINTS_A_PART &&
               to->passed * POINTS_A_PART > ((float)to->point_count + 0.5f) * to->area)
            to->points[to->point_count++] = middle_of(closed, t);
    }
    return (float)whole;
}

static void fit_capsule(const packing *of, held_skin *from, ragdoll_part *to)
{
    const bone *on = &of->body->bones[to->bone];
    quat to_bone = quat_inverse(bone_rotation(on));
    for (uint32_t i = 0; i < from->point_count; i++)
        from->points[i] = quat_rotate(to_bone, v3_sub(from->points[i], on->start));
    bool encloses = from->point_count >= FEWEST_POINTS && v3_length(from->facing) < 0.5f * from->area;
    capsule fit = encloses ? capsule_fit(from->points, from->point_count) : (capsule){0};
    /* A bone that is buried, or holds a scrap or one side of the skin, keeps its modelled size. */
    if (!(fit.radius > 0.3f * lesser(bone_girth(on), bone_length(on))))
        fit = (capsule){v3(0, 0, 0), v3(0, bone_length(on), 0), bone_girth(on)};
    to->from = v3_scale(fit.from, of->scale);
    to->to = v3_scale(fit.to, of->scale);
    to->radius = fit.radius * of->scale;
    /* A head that is a file of its own still weighs on the neck. */
    if (on->kind == BONE_HEAD && of->spec->motion.jaw == JAW_HEAD)
        to->mass = greater(to->mass, WATER * PI * square(to->radius) * (bone_length(on) * of->scale));
}

/* A model may be open, or have parts inside one another, so its bones are the better measure of its bulk. */
static float volume_of_bones(const packing *of, held_skin *patches)
{
    float whole = 0;
    for (uint32_t p = 0; p < of->made.ragdoll.count; p++) {
        const bone *on = &of->body->bones[of->made.ragdoll.items[p].bone];
        whole += patches[p].volume =
            PI / 2 * (on->radius.x * on->radius.y + on->end_radius.x * on->end_radius.y) * bone_length(on);
    }
    return whole;
}

static void share_mass(packing *of, held_skin *patches, float volume)
{
    float sum = 0;
    for (uint32_t p = 0; p < of->made.ragdoll.count; p++) {
        patches[p].volume = greater(patches[p].volume, LEAST_SHARE * volume);
        sum += patches[p].volume;
    }
    for (uint32_t p = 0; p < of->made.ragdoll.count; p++)
        of->made.ragdoll.items[p].mass = WATER * volume * of->scale * square(of->scale) * patches[p].volume / sum;
}

/* What a joint of its kind allows, whatever the clips do. */
static bounds usual_range(const body *rig, const bone *of)
{
    const limb *in = of->limb == NONE ? NULL : &rig->limbs[of->limb];
    vec3 each_way = v3(25, 15, 20);
    if (of->kind == BONE_SEGMENT && in && in->role != SINEW_TAIL) {
        if (of != &rig->bones[in->first]) {
            float bend = v3_angle(rig->bones[of->parent].frame.y, of->frame.y) / DEGREE;
            return (bounds){v3(-bend, -10, -3), v3(greater(140 - bend, 0), 10, 3)};
        }
        each_way = in->role == SINEW_LEG ? v3(70, 30, 40) : v3(80, 45, 70);
    } else if (of->kind == BONE_END || of->kind == BONE_HEAD) {
        each_way = v3(40, 30, 25);
    } else if (of->kind == BONE_GIRDLE) {
        each_way = v3(15, 5, 15);
    } else if (of->kind == BONE_JAW) {
        each_way = v3(0, 0, 0);
    }
    return (bounds){v3_scale(each_way, -1), each_way};
}

/* `turn` and `bound` are as in a pose. */
static vec3 degrees_of(quat axes, quat bound, quat turn)
{
    quat own = quat_carry(quat_inverse(axes), quat_mul(quat_inverse(bound), turn));
    quat twist = quat_twist(own, AXIS_Y);
    vec3 swing = quat_to_vector(quat_mul(own, quat_inverse(twist)));
    return v3_scale(v3(swing.x, quat_to_vector(twist).y, swing.z), 1 / DEGREE);
}

static void find_limits(context *worker, void *data, uint32_t index)
{
    const packing *of = data;
    ragdoll_part *to = &of->made.ragdoll.items[index];
    context_heed_cancel(worker);
    if (to->parent == NONE)
        return;
    const body *rig = of->body;
    quat axes = bone_rotation(&rig->bones[to->bone]), bound = NO_TURN;
    bounds range = usual_range(rig, &rig->bones[to->bone]);
    for (const head *each = rig->heads; each < rig->heads + rig->head_count; each++) {
        if (each->jaw != to->bone)
            continue;
        bound = pose_jaw_turn(rig, each, pack_bound_jaw(of, each));
        range = bounds_with(range, degrees_of(axes, bound, pose_jaw_turn(rig, each, 0)));
        range = bounds_with(range, degrees_of(axes, bound, pose_jaw_turn(rig, each, 1)));
    }
    range = bounds_with(range, degrees_of(axes, bound, of->standing->turns[to->bone]));
    for (uint32_t t = 0; t < of->take_count; t++) {
        const take *each = &of->takes[t];
        for (uint32_t f = 0; f < each->frame_count; f++) {
            range = bounds_with(range, degrees_of(axes, bound, each->frames[f].turns[to->bone]));
            if (each->betweens && each->betweens[f].turns)
                range = bounds_with(range, degrees_of(axes, bound, each->betweens[f].turns[to->bone]));
        }
    }
    /* Whole degrees, outward; the slack keeps rounding noise from making a degree. */
    vec3 low = v3_add(range.low, v3(0.01f, 0.01f, 0.01f)), high = v3_sub(range.high, v3(0.01f, 0.01f, 0.01f));
    to->least = v3(floorf(low.x), floorf(low.y), floorf(low.z));
    to->most = v3(ceilf(high.x) + 0.0f, ceilf(high.y) + 0.0f, ceilf(high.z) + 0.0f);
}

void pack_ragdoll(context *ctx, packing *of)
{
    scratch_mark mark = scratch_begin(ctx);
    uint32_t part_of[MOST_BONES];
    choose_parts(ctx, of, part_of);
    held_skin *patches = TEMP(ctx, held_skin, of->made.ragdoll.count);
    const float enclosed = survey_skin(ctx, of, part_of, patches);
    share_mass(of, patches, of->own ? volume_of_bones(of, patches) : enclosed);
    for (uint32_t p = 0; p < of->made.ragdoll.count; p++) {
        context_heed_cancel(ctx);
        fit_capsule(of, &patches[p], &of->made.ragdoll.items[p]);
    }
    jobs_run(ctx, of->made.ragdoll.count, find_limits, of);
    scratch_rewind(ctx, mark);
}
