/* A leg that cannot reach the floor is stretched until it does, or else tucked up and carried as an arm. */
#include "base/text.h"
#include "compile/plan/builder.h"

static const float MOST_STRETCH = 2;       /* of its length, past which it would be another leg than was drawn */
static const float MOST_CROUCH = 0.5f;     /* of a long leg's height, that it gives up to let a short one down */
static const float EASY_CROUCH = 0.25f;    /* the same, for one that is stretched as far as it will go */
static const float USABLE_SLACK = 0.7f;    /* of what straightening a leg would add to it */
static const float GRAZE = 0.02f;          /* of a leg's length, by which the belly may hang under its sole */
static const float BELLY_CLEARANCE = 0.2f; /* of its length, once it is stretched */
static const float DESCENDING = 0.25f;     /* the sine of the least slope of a bone that is worth stretching */
static const float TUCKED_BEND = 20;       /* degrees */

static float sole_of(const builder *b, const placed_limb *leg)
{
    return b->out->shapes.parts.items[leg->part].sole;
}

static bool is_leg(const builder *b, const placed_limb *of)
{
    return b->out->body.limbs[of->limb].role == SINEW_LEG;
}

void reach_revise_bones(builder *b, const placed_limb *of, limb *leg)
{
    const limb_revision *revised = builder_revision(b, of->spec);
    bone *bones = b->out->body.bones;
    for (uint32_t i = leg->first; revised->stretch != 1 && i < leg->first + leg->segment_count; i++) {
        if (bones[i].frame.y.y > -DESCENDING)
            continue;
        vec3 longer = v3_scale(v3_sub(bones[i].end, bones[i].start), revised->stretch - 1);
        bones[i].end = v3_add(bones[i].end, longer);
        leg->length += v3_length(longer);
        carry_bone(b, i + 1, NO_TURN, longer);
    }
    if (revised->widening > 0)
        carry_bone(b, limb_root(leg), NO_TURN, v3(leg->side * revised->widening, 0, 0));
    if (revised->swing.w >= 1)
        return;
    /* The foot turns with the leg, but stays level. */
    quat swing = leg->side < 0 ? quat_mirror(revised->swing) : revised->swing;
    carry_bone(b, leg->first, swing, v3(0, 0, 0));
    carry_bone(b, leg->end, quat_mul(quat_twist(swing, AXIS_Y), quat_inverse(swing)), v3(0, 0, 0));
}

void reach_tuck(builder *b, const placed_limb *of, limb *leg)
{
    const char **modes = NEW(b->ctx, const char *, leg->mode_count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < leg->mode_count; i++)
        if (!text_equal(leg->modes[i], "planted"))
            modes[kept++] = leg->modes[i];
    leg->modes = modes;
    leg->mode_count = kept;
    leg->role = SINEW_ARM;
    /* A game takes every Foot to bear weight. The file's flesh still finds the bone by its written name. */
    const char *name = builder_name(b, of->scope, "Hand");
    if (skeleton_find_bone(&b->out->body, name) != NONE || !of->scope.prefix[0])
        name = builder_name(b, of->scope, text_format(b->ctx, "%sHand", builder_capitalised(b, leg->name)));
    builder_rename_bone(b, leg->end, name);
    if (leg->side >= 0 || origin_has(&of->spec->from, "side"))
        plan_add_stance(b->ctx, b->out, text_format(b->ctx, "%s.bend", leg->name),
                        (row){.values = {TUCKED_BEND}, .width = 1});
}

/* The factor on its descending bones that brings a leg down by `way`, or by all but `spared` of it; FAR if even that
 * is too much. `longer` receives the share that this adds to the leg. */
static float stretch_for(const builder *b, const placed_limb *of, float way, float spared, float *longer)
{
    const limb *leg = &b->out->body.limbs[of->limb];
    float drop = 0, length = 0;
    for (const bone *each = b->out->body.bones + leg->first; each < b->out->body.bones + leg->end; each++) {
        drop += each->frame.y.y > -DESCENDING ? 0 : each->start.y - each->end.y;
        length += each->frame.y.y > -DESCENDING ? 0 : bone_length(each);
    }
    float most = length > 0 ? (MOST_STRETCH - 1) * leg->length * drop / length : 0;
    if (most == 0 || way - spared > most)
        return FAR;
    *longer = lesser(way, most) / drop * length / leg->length;
    return 1 + lesser(way, most) / drop;
}

static void mend_leg(builder *b, const placed_limb *of, float way, float spared)
{
    limb_revision *revised = builder_revision(b, of->spec);
    float longer = 0, stretch = stretch_for(b, of, way, spared, &longer);
    revised->tucked = stretch == FAR || revised->stretch != 1;
    revised->stretch = revised->tucked ? 1 : stretch;
    const char *done = revised->tucked
                           ? "tucked up, and carried as an arm"
                           : text_format(b->ctx, "stretched by %s %%", text_number(b->ctx, roundf(100 * longer)));
    builder_note_revision(
        b, of->spec->from.at, revised->tucked ? "limb.tucked" : "limb.stretched",
        text_format(b->ctx,
                    "the leg \"%s\" cannot reach the floor, by %s m, so it is %s; lengthen it, aim it "
                    "further down, or slim the body",
                    of->spec->from.name, text_number(b->ctx, ceilf(1000 * way) / 1000), done));
}

/* A leg from a limb file that was given no scale takes one from the legs that it joins, and does not strand them. */
static bool match_borrowed_legs(builder *b)
{
    float floor = FAR;
    for (const placed_limb *each = b->limbs.items; each < LIST_END(b->limbs); each++)
        if (is_leg(b, each) && !builder_revision(b, each->spec)->free_scale)
            floor = lesser(floor, sole_of(b, each));
    bool any = false;
    for (const placed_limb *each = b->limbs.items; floor < FAR && each < LIST_END(b->limbs); each++) {
        limb_revision *revised = builder_revision(b, each->spec);
        float hip = b->out->body.bones[b->out->body.limbs[each->limb].first].start.y;
        if (!is_leg(b, each) || !revised->free_scale || sole_of(b, each) >= floor || hip <= floor)
            continue;
        revised->free_scale = false;
        revised->spec->scale *= (hip - floor) / (hip - sole_of(b, each));
        builder_note_revision(b, each->spec->from.at, "limb.scaled",
                              text_format(b->ctx,
                                          "the leg \"%s\" would hold the others off the floor, so it is made smaller; "
                                          "write \"scale\": %s",
                                          each->spec->from.name,
                                          text_number(b->ctx, roundf(100 * revised->spec->scale) / 100)));
        any = true;
    }
    return any;
}

/* Longer legs can crouch to let a shorter one down, but only so far. */
static bool falls_short(const builder *b, const placed_limb *of, const placed_limb *longest, float belly)
{
    const body *whole = &b->out->body;
    const limb *leg = &whole->limbs[of->limb];
    float lowest = sole_of(b, longest);
    float crouched = mix(lowest, whole->bones[whole->limbs[longest->limb].first].start.y, MOST_CROUCH);
    float slack = leg->length - v3_distance(whole->bones[leg->first].start, whole->bones[leg->end].start);
    return sole_of(b, of) - USABLE_SLACK * slack > greater(lesser(crouched, belly), lowest) ||
           lowest - belly > GRAZE * leg->length;
}

bool reach_floor(builder *b, float belly)
{
    const placed_limb *longest = NULL;
    for (const placed_limb *each = b->limbs.items; each < LIST_END(b->limbs); each++)
        if (is_leg(b, each) && (!longest || sole_of(b, each) <= sole_of(b, longest)))
            longest = each;
    const limb_spec *mended = NULL;
    for (const placed_limb *each = b->limbs.items; longest && each < LIST_END(b->limbs); each++) {
        if (!is_leg(b, each) || each->spec == mended || !falls_short(b, each, longest, belly))
            continue;
        if (!mended && match_borrowed_legs(b))
            return true;
        float floor = sole_of(b, longest);
        if (floor > belly)
            floor = belly - BELLY_CLEARANCE * b->out->body.limbs[longest->limb].length;
        float hip = b->out->body.bones[b->out->body.limbs[longest->limb].first].start.y;
        mend_leg(b, each, sole_of(b, each) - floor, EASY_CROUCH * (lesser(hip, belly) - floor));
        mended = each->spec;
    }
    return mended != NULL;
}
