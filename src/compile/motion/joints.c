#include "compile/motion/joints.h"

#include "compile/motion/legs.h"

enum { CONTACTS_A_BONE = 16 };
/* All in degrees. A joint's give is how far it leaves its target for the same cost as any other goal's give. */
static const float RANGE_GIVE = 0.5f, HINGE_GIVE = 4;
static const float STRAIGHTEST = 10;  /* a knee that locks is seen to pop, unless it is modelled straighter */
static const float LEAST_BEND = 7;    /* a joint that is quite straight has no plane to bend in */
static const float MOST_BEND = 155;   /* of a slender limb */
static const float BEND_A_GIRTH = 80; /* lost for each length of girth, as the flesh meets itself */
static const float SUPPLENESS = 32; /* that a joint of a chain bends for each girth of its length, before skin tears */
static const float STIFFNESS = 7;   /* taken from that, as thick flesh gathers the strain of several joints */
static const vec3 STRAPPED_WRIST = {5, 85, 5};

typedef struct play {
    vec3 range; /* each way, about the hinge, the bone and the third axis */
    vec3 give;
} play;

static play even_play(vec3 range, float give)
{
    return (play){range, v3(give, give, give)};
}

static play chain_play(const bone *of, float least, float most, float give)
{
    float bend = clamp(SUPPLENESS * bone_length(of) / bone_girth(of) - STIFFNESS, least, most);
    return even_play(v3(bend, lesser(bend, 20), bend), give);
}

static play play_of(const body *on, uint32_t b)
{
    const bone *each = &on->bones[b];
    if (each->limb == NONE)
        return each->kind == BONE_HEAD && on->bones[each->parent].kind == BONE_NECK
                   ? even_play(v3(35, 40, 30), 12)
                   : chain_play(each, 12, 30, each->kind == BONE_NECK ? 10 : 3);
    const limb *own = &on->limbs[each->limb];
    if (own->role == SINEW_TAIL)
        return chain_play(each, 18, 55, 25);
    if (each->kind == BONE_GIRDLE)
        return even_play(v3(15, 8, 15), 5);
    /* A wing that meets something is moved whole, from its shoulder, and its membrane lets it twist little. */
    if (limb_has_mode(own, "flight") && !is_leg(own) && (b == own->first || each->kind == BONE_END))
        return b == own->first ? even_play(v3(50, 15, 50), 20) : even_play(v3(30, 10, 15), HINGE_GIVE);
    if (each->kind == BONE_TOES)
        return (play){v3(clamp(SUPPLENESS * bone_length(each - 1) / bone_girth(each - 1), 35, 75), 15, 15),
                      v3(35, 25, 25)};
    if (each->kind == BONE_END)
        return even_play(
            v3(is_leg(own) ? clamp(SUPPLENESS * bone_length(each) / bone_girth(each), 70, 110) : 70, 40, 40),
            is_leg(own) ? 55 : 30);
    /* A leg goes where its foot must, but keeps the plane of its knee. */
    if (b == own->first)
        return is_leg(own) ? (play){v3(95, 35, 55), v3(150, 30, 35)} : even_play(v3(110, 70, 110), 20);
    return (play){v3(0, 6, 3), v3(is_leg(own) ? 120 : 18, HINGE_GIVE, HINGE_GIVE)};
}

static vec3 as_solver_angles(vec3 degrees)
{
    return v3(solver_angle(degrees.x * DEGREE), solver_angle(degrees.y * DEGREE), solver_angle(degrees.z * DEGREE));
}

static solver_joint joint_of(const body *on, uint32_t b)
{
    const bone *each = &on->bones[b];
    play own = play_of(on, b);
    vec3 least = v3_scale(own.range, -1), most = own.range, give = v3_scale(own.give, DEGREE);
    if (own.range.x == 0) {
        float bend = v3_angle(each[-1].frame.y, each->frame.y) / DEGREE;
        least.x = clamp(bend, LEAST_BEND, STRAIGHTEST) - bend;
        most.x = greater(MOST_BEND - BEND_A_GIRTH * lesser(bone_girth(each) / bone_length(each), 0.7f) - bend, 15);
    }
    return (solver_joint){true, bone_rotation(each), as_solver_angles(least), as_solver_angles(most),
                          v3(1 / square(give.x), 1 / square(give.y), 1 / square(give.z))};
}

static uint32_t set_of(const body *on, const bone *each)
{
    if (each->kind == BONE_SPINE)
        return JOINTS_BACK;
    if (each->kind == BONE_NECK || each->kind == BONE_HEAD)
        return JOINTS_NECKS;
    if (each->kind != BONE_GIRDLE && each->kind != BONE_SEGMENT && each->kind != BONE_END && each->kind != BONE_TOES)
        return 0;
    const limb *own = &on->limbs[each->limb];
    return is_leg(own) ? JOINTS_LEGS : limb_is_extra(own) ? JOINTS_EXTRA : JOINTS_ARMS;
}

solver joints_make_solver(context *ctx, const character *who, uint32_t which)
{
    const body *on = who->body;
    solver made = {on,
                   TEMP(ctx, solver_joint, on->bone_count),
                   TEMP(ctx, rigid, on->bone_count),
                   .floating = which & JOINTS_HIPS ? HIPS_BONE : NONE,
                   1 / square(RANGE_GIVE * DEGREE),
                   TEMP_UNSET(ctx, solver_contact, (size_t)CONTACTS_A_BONE * on->bone_count),
                   CONTACTS_A_BONE * on->bone_count};
    for (uint32_t b = HIPS_BONE; b < on->bone_count; b++) {
        if (which & (b == HIPS_BONE ? JOINTS_HIPS : set_of(on, &on->bones[b])))
            made.joints[b] = joint_of(on, b);
        /* A forearm is strapped to its shield, and can only twist. */
        for (const gear_held *thing = who->gear.held.items; thing < LIST_END(who->gear.held); thing++)
            if (thing->spec->kind == GEAR_SHIELD && b == on->limbs[thing->first.limb].end)
                made.joints[b].least = v3_scale(made.joints[b].most = as_solver_angles(STRAPPED_WRIST), -1);
        if (who->narrowed && who->narrowed[b].share < 1) {
            made.joints[b].least = who->narrowed[b].range.low;
            made.joints[b].most = who->narrowed[b].range.high;
        }
    }
    solver_begin(&made);
    return made;
}
