#include "compile/model/springs.h"

/* Radians a second, for a tail, a wing, a mass's radius or a body of 1 m. As a pendulum's, a rate falls with the square
 * root of length. A mass's lies a little over a walk's beat, so that it swings wide and late. */
static const float TAIL_RATE = 7, WING_RATE = 9, FLESH_RATE = 6.5f, SQUASH_RATE = 14;
static const float FACE_RATE = 9;    /* for a mass on a head, which would else wobble at every glance */
static const float HAIR_RATE = 4.5f; /* a little over a free pendulum's, since hair has some stiffness */
/* Of the critical: a tail swings back once, and fat wobbles two or three times. */
static const float LIMB_DAMPING = 0.3f, FLESH_DAMPING = 0.2f;
/* A tail's reach, in its lengths. One of few joints gets less, or it would crease the skin at each. */
static const float TAIL_REACH = 0.5f, STUB_REACH = 0.15f, REACH_A_JOINT = 0.12f;
static const float WING_REACH = 0.1f;   /* of its length: folded, it has little room beside the flank */
static const float FLESH_REACH = 0.32f; /* of a mass's least radius, which stretches the skin round it by a third */
/* A limb is stiffer toward its root, by this power of the way along it. So it curves, and its tip comes last. */
static const float TAIL_TAPER = 0.8f, WING_TAPER = 0.5f;

static float rate_at(const body *of, float rate, float length)
{
    return lesser(rate / sqrtf(length * of->metres), FASTEST_SPRING);
}

static spring limb_spring(const body *of, uint32_t b)
{
    const limb *own = &of->limbs[of->bones[b].limb];
    bool tail = own->role == SINEW_TAIL;
    float along = 0;
    for (uint32_t above = own->first; above <= b; above++)
        along += bone_length(&of->bones[above]);
    float supple = power(along / own->length, tail ? TAIL_TAPER : WING_TAPER),
          reach = tail ? lesser(STUB_REACH + REACH_A_JOINT * (float)own->segment_count, TAIL_REACH) : WING_REACH;
    return (spring){b, rate_at(of, (tail ? TAIL_RATE : WING_RATE) / supple, own->length), LIMB_DAMPING,
                    reach * own->length * square(supple)};
}

static bool swings(const limb *of)
{
    return of->role == SINEW_TAIL || (of->role == SINEW_ARM && limb_has_mode(of, "flight"));
}

uint32_t body_springs(const body *of, spring *out)
{
    uint32_t count = 0;
    float height = 0;
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++)
        if (of->bones[b].kind == BONE_SPINE)
            height = greater(height, greater(of->bones[b].end.y, bone_girth(&of->bones[b])));
    if (of->soft)
        out[count++] = (spring){ROOT_BONE, rate_at(of, SQUASH_RATE, of->size), FLESH_DAMPING, MOST_SQUASH * height};
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++) {
        const bone *each = &of->bones[b];
        vec3 radii = v3(each->radius.x, bone_length(each), each->radius.y);
        bool on_face = of->bones[each->parent].kind == BONE_HEAD || of->bones[each->parent].kind == BONE_JAW;
        if (each->is_hair)
            out[count++] = (spring){b, rate_at(of, HAIR_RATE, bone_length(each)), LIMB_DAMPING, each->radius.x};
        else if (each->kind == BONE_FLESH)
            out[count++] = (spring){b, rate_at(of, on_face ? FACE_RATE : FLESH_RATE, (radii.x + radii.y + radii.z) / 3),
                                    FLESH_DAMPING, FLESH_REACH * v3_least(radii)};
        else if (each->kind == BONE_SEGMENT && swings(&of->limbs[each->limb]))
            out[count++] = limb_spring(of, b);
    }
    return count;
}
