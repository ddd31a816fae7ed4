#include "compile/motion/narrow.h"

#include "base/text.h"
#include "compile/model/strain.h"
#include "compile/motion/burial.h"
#include "compile/motion/joints.h"
#include "compile/motion/legs.h"

static const float SAMPLED_TURN = 10 * DEGREE; /* as the root of the sum of their squares */
static const float DOUBTFUL = 0.55f;           /* of a limit */
static const float SAFETY = 0.96f;             /* of a limit, for what is added after the solve */
static const float RESTING_SAFETY = 0.75f; /* the same, for a lying pose that other clips must get into and out of */
static const float LEAST_BLAME = 0.3f;     /* of the most that any joint has */
static const float LEAST_ROOM = 0.4f;      /* of its furthest turn, that a narrowed joint keeps in every way */
static const float TRIPPING = 0.95f;       /* of a check's limit on a contact */
static const float TRIPPING_LOAD = 1.6f;
static const float MOST_BURIED = 0.2f; /* a little under what the check allows, as solids only stand for the skin */
static const float FLIP = 72 * DEGREE; /* in a frame, and so a little under the check's limit too */
static const float SHORTEST_STEPS = 0.6f;
static const float GENTLEST = 0.93f, HARSHEST = 0.72f; /* shares of its range that a try leaves to a joint */

/* The worst figure of any frame, against its limit. */
static float load_of(const character *who, const take_strain *of, const take *in)
{
    bool watched = text_equal(in->name, "idle") || text_equal(in->name, "walk");
    bool is_own = who->of.skin->is_own;
    float sheet = is_own    ? STRAIN_OWN_SHEET_LIMIT
                  : watched ? STRAIN_SHEET_LIMIT
                            : STRAIN_BOLD_SHEET_LIMIT,
          stretch = is_own    ? STRAIN_OWN_STRETCH_LIMIT
                    : watched ? STRAIN_STRETCH_LIMIT
                              : STRAIN_BOLD_STRETCH_LIMIT,
          most = 0;
    for (const frame_strain *each = of->frames; each < of->frames + in->frame_count; each++)
        most = greater(most, greater(greater(each->skin.sheet, each->membrane.sheet) / sheet,
                                     square(greater(each->skin.stretch, each->membrane.stretch) / stretch)));
    bool left = (in->loop || in->goes_to) && in->frames[in->frame_count - 1].lie > 0 &&
                (in->loop || in->contact == SINEW_CONTACT_END);
    return most / (left ? RESTING_SAFETY : SAFETY);
}

/* No way goes further than a share of the furthest that the joint went. */
static bounds narrowed_range(const solver *in, uint32_t b, const take *tried, float share)
{
    bounds used = {0};
    float most = 0;
    for (const pose *frame = tried->frames; frame < tried->frames + tried->frame_count; frame++) {
        vec3 angles = solver_angles(in, b, frame->turns[b]);
        used = bounds_with(used, v3_scale(angles, share));
        most = greater(most, share * v3_length(angles));
    }
    vec3 least = in->joints[b].least, greatest = in->joints[b].most;
    float room = LEAST_ROOM * most;
    return bounds_with(bounds_with(used, v3(greater(least.x, -room), greater(least.y, -room), greater(least.z, -room))),
                       v3(lesser(greatest.x, room), lesser(greatest.y, room), lesser(greatest.z, room)));
}

/* Each of these gives 0, or a load over 1 and the joints at fault. Here, legs that are too thick or crowded for a clip
 * trip over each other, or cannot keep the body off the floor. */
static float blame_tripping(const body *of, const take *tried, float *blame)
{
    if (tried->missed <= TRIPPING || tried->contact > SINEW_CONTACT_STEPS)
        return 0;
    for (uint32_t b = 0; b < of->bone_count; b++) {
        uint32_t l = of->bones[b].limb;
        blame[b] = (float)(l != NONE && b == of->limbs[l].first &&
                           (is_in_leg(of, b) || l == of->bones[tried->missed_bone].limb));
    }
    return TRIPPING_LOAD + tried->missed / 100;
}

static float blame_burial(context *ctx, const character *who, const take *tried, float *blame)
{
    const body *of = who->body;
    const burial lost = burial_of_take(ctx, who, tried);
    if (lost.share <= MOST_BURIED)
        return 0;
    for (uint32_t b = 0; b < of->bone_count; b++) {
        uint32_t l = of->bones[b].limb;
        blame[b] = (float)(l != NONE && (l == lost.arm || l == of->bones[lost.obstacle].limb) &&
                           of->bones[b].kind == BONE_SEGMENT);
    }
    return TRIPPING_LOAD + lost.share;
}

/* A limb that the floor has wound right round snaps back. Keys that go so fast are the user's to mend. */
static float blame_flipping(const body *of, const take *tried, float *blame)
{
    uint32_t by = ROOT_BONE;
    float turn = take_fastest_turn(of, tried, &by);
    if (turn <= FLIP || tried->keyed_turn > FLIP || of->bones[by].limb == NONE)
        return 0;
    for (uint32_t b = 0; b < of->bone_count; b++)
        blame[b] = (float)(of->bones[b].limb == of->bones[by].limb && of->bones[b].kind == BONE_SEGMENT);
    return TRIPPING_LOAD + turn / 100;
}

/* The ends, and each frame by which the joints together have turned far since the last that was taken. */
static take sample_of(context *ctx, const body *of, const take *whole)
{
    take made = *whole;
    made.frames = TEMP(ctx, pose, whole->frame_count);
    made.frame_count = 0;
    for (uint32_t f = 0; f < whole->frame_count; f++) {
        float turned = !f || f + 1 == whole->frame_count ? FAR : 0;
        for (uint32_t b = HIPS_BONE + 1; turned < FAR && b < of->bone_count; b++)
            if (of->bones[b].kind != BONE_DIGIT && of->bones[b].kind != BONE_HELPER)
                turned +=
                    4 * (1 - square(quat_dot(whole->frames[f].turns[b], made.frames[made.frame_count - 1].turns[b])));
        if (turned > square(SAMPLED_TURN))
            made.frames[made.frame_count++] = whole->frames[f];
    }
    return made;
}

float narrow_for_skin(context *ctx, character *who, const take *tried)
{
    const body *of = who->body;
    scratch_mark mark = scratch_begin(ctx);
    /* Most clips are seen to be far from the limit in a sample of their frames. */
    const take sample = sample_of(ctx, of, tried);
    take_strain strain = strain_of_take(ctx, &who->stretchy, &sample);
    float load = load_of(who, &strain, &sample), most = 0;
    if (load > DOUBTFUL && sample.frame_count < tried->frame_count) {
        strain = strain_of_take(ctx, &who->stretchy, tried);
        load = load_of(who, &strain, tried);
    }
    if (load <= 1 && !tried->source_file) {
        load = greater(load, blame_tripping(of, tried, strain.blame));
        load = load > 1 ? load : greater(load, blame_burial(ctx, who, tried, strain.blame));
    }
    load = load > 1 ? load : greater(load, blame_flipping(of, tried, strain.blame));
    for (uint32_t b = HIPS_BONE + 1; b < of->bone_count; b++)
        most = greater(most, strain.blame[b]);
    load = most > 0 ? load : lesser(load, 1);
    if (load > 1) {
        narrowing *made = NEW(ctx, narrowing, of->bone_count);
        const solver in = joints_make_solver(ctx, who, JOINTS_ALL);
        bool lies = who->narrowed && tried->frames[0].lie + tried->frames[tried->frame_count - 1].lie > 0;
        for (uint32_t b = 0; b < of->bone_count; b++) {
            made[b] = who->narrowed ? who->narrowed[b] : (narrowing){1};
            /* Both sides of a loop go alike, or it would limp. */
            float blame = greater(strain.blame[b], tried->loop ? strain.blame[of->bones[b].mirror] : 0);
            if (b <= HIPS_BONE || !in.joints[b].free || blame < LEAST_BLAME * most)
                continue;
            float share = clamp(power(load, -0.35f), HARSHEST, who->narrowed ? 0.85f : GENTLEST);
            /* A clip on its feet first takes shorter steps and sinks less, as its feet must still get where they are
             * going. */
            bool steps = tried->contact <= SINEW_CONTACT_STEPS && !tried->source_file && !lies &&
                         made[b].share > SHORTEST_STEPS && is_in_leg(of, b);
            made[b] = (narrowing){made[b].share * share, {in.joints[b].least, in.joints[b].most}};
            made[b].range = steps ? made[b].range : narrowed_range(&in, b, tried, share);
        }
        who->narrowed = made;
    }
    scratch_rewind(ctx, mark);
    return load;
}

void narrow_as(context *ctx, character *who, const narrowing *other)
{
    narrowing *made = CLONE(ctx, narrowing, who->narrowed, who->body->bone_count);
    for (uint32_t b = 0; other && b < who->body->bone_count; b++)
        made[b] = other[b].share < made[b].share ? other[b] : made[b];
    who->narrowed = made;
}

float narrow_share_of_legs(const character *who)
{
    float least = 1;
    for (uint32_t b = 0; who->narrowed && b < who->body->bone_count; b++)
        if (is_in_leg(who->body, b))
            least = lesser(least, who->narrowed[b].share);
    return least;
}

void narrow_warn(context *ctx, const body *of, const narrowing *narrowed, const take *made)
{
    enum { MOST_NAMED = 4 };
    buffer joints = {0};
    uint32_t count = 0, worst = ROOT_BONE;
    for (uint32_t b = 0; narrowed && b < of->bone_count; b++) {
        if (narrowed[b].share < 1 && count++ < MOST_NAMED)
            buffer_format(ctx, &joints, "%s%s", count > 1 ? ", " : "", of->bones[b].name);
        worst = narrowed[b].share < narrowed[worst].share ? b : worst;
    }
    if (!count)
        return;
    sinew_finding *told =
        report(ctx, SINEW_SEVERITY_WARNING, of->bones[worst].at, "clip.narrowed",
               "\"%s\" would pull the skin into a sheet, trip the legs or jam a limb, so it turns %s%s less far, down "
               "to %.0f %%; "
               "for the whole "
               "motion, slim or spread that part so that its skin stands clear of the body's",
               made->name, buffer_text(&joints), count > MOST_NAMED ? " and more" : "", 100.0 * narrowed[worst].share);
    told->clip = made->name;
    told->measured = 100 * (1 - narrowed[worst].share);
}
