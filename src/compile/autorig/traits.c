/* What a branch's shape says of it, whichever way is up. */
#include "compile/autorig/traits.h"

/* In the trunk's radii, and as a share of its own length: how far a limb stands clear at least. */
static const float LEAST_CLEAR = 0.3f, UNWEBBED = 0.4f;
/* A limb is plainly one if it has this share of the flesh, or is this many of the trunk's radii long. */
static const float STOUT_LIMB = 0.016f, LONG_LIMB = 3.4f;
static const float STUBBY_LENGTH = 1.7f;           /* in place of MAJOR_LENGTH */
static const float UNEQUAL = 0.16f;                /* a logarithm: no pose makes twins' lengths differ more */
static const float SWOLLEN = 1.45f, FORKED = 0.1f; /* a claw's radius over its arm's; its finger over its length */

bool branch_stands_out(const figure *in, const branch *of)
{
    return lesser(of->clear, of->length) > greater(LEAST_CLEAR * in->girth, LEAST_CELLS) &&
           of->clear > UNWEBBED * of->length;
}

bool branch_is_long(const figure *in, const branch *of, float radii)
{
    return of->twin != NONE && branch_stands_out(in, of) && lesser(of->length, of->clear) > radii * in->girth;
}

uint32_t branch_fingers(const branch *of)
{
    uint32_t count = 0;
    for (const twig *each = of->twigs.items; each < LIST_END(of->twigs); each++)
        count += each->clear > 0 && each->fork > of->start + of->length / 2;
    return count;
}

/* Twice the bulk makes up for some length, and a hand for half of the bulk. */
bool branch_is_major(const figure *in, const branch *of)
{
    float bulk = of->volume / (MAJOR_SHARE * (float)in->body.count);
    return bulk > (branch_fingers(of) > 1 ? 0.5f : 1) &&
           branch_is_long(in, of, bulk > 2 ? STUBBY_LENGTH : MAJOR_LENGTH);
}

float branch_substance(const figure *in, const branch *of)
{
    return lesser(
        greater(of->volume / (STOUT_LIMB * (float)in->body.count), square(of->length / (LONG_LIMB * in->girth))), 1);
}

bool branch_has_claw(const branch *of)
{
    float arm = FAR, claw = 0;
    for (const bead *each = of->path.items; each < LIST_END(of->path); each++) {
        float share = (each->along - of->start) / of->length;
        arm = share > 0 ? lesser(arm, each->radius + 0.5f) : arm;
        claw = share > 0.45f ? greater(claw, (each->radius + 0.5f) / arm) : claw;
    }
    for (const twig *each = of->twigs.items; each < LIST_END(of->twigs); each++)
        if (each->fork > of->start + of->length / 2 && each->clear > FORKED * of->length)
            return true;
    return claw > SWOLLEN;
}

bool branch_holds_prop(const figure *in, const branch *of)
{
    const branch *twin = of->twin == NONE ? of : &in->branches.items[of->twin];
    return fabsf(logarithm(of->length / twin->length)) > UNEQUAL ||
           fabsf(logarithm((of->volume + 1) / (twin->volume + 1))) > 2 * UNEQUAL;
}

static float strand_lowest(strand of, float from, vec3 up)
{
    float lowest = FAR;
    for (const bead *each = of.items; each < LIST_END(of); each++)
        lowest = each->along >= from ? lesser(lowest, v3_dot(each->at, up) - each->radius) : lowest;
    return lowest;
}

float branch_lowest(const branch *of, vec3 up)
{
    float outer = of->start + of->length / 2,
          lowest = strand_lowest(of->path, lesser(outer, strand_length(of->path)), up);
    for (const twig *each = of->twigs.items; each < LIST_END(of->twigs); each++)
        lowest = each->fork > outer ? lesser(lowest, strand_lowest(each->path, 0, up)) : lowest;
    return lowest;
}
