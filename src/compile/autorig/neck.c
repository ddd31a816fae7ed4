/* Finds where a reading's trunk ends and its head starts. */
#include "compile/autorig/reading.h"

static const float PAST_LIMBS = 0.35f; /* radii from the last limb to the head, at least */
static const float GILLS = 0.74f;      /* of a fish's length, from its tail */
/* Of the radius at the shoulders: where the body is thinner, it is a neck. A centaur's arms lie past such a place, and
 * fall by this sine. */
static const float NECK_WIDTH = 0.72f, HANGS = 0.2f;
static const float THICK_NECK = 1.25f, LONG_NECK = 2.5f; /* a person's, at most, in its narrowest radii */

/* An open mouth thins the head, which would then seem to start at the snout; but its jaw shows where it is. */
static float jaw_seat(const reading *of, float from)
{
    const figure *in = of->of;
    vec3 snout = strand_end(of->axis).at;
    float seat = FAR;
    for (uint32_t i = 0; i < in->branches.count; i++) {
        const branch *each = &in->branches.items[i];
        bead root = strand_at(of->axis, of->seats[i]);
        vec3 span = branch_span(each), upper = v3_sub(snout, root.at);
        if (each->side == 0 && root.along > from && branch_stands_out(in, each) && each->girth > root.radius / 5 &&
            v3_dot(span, of->front) > greater(v3_dot(upper, of->front), each->length) / 2 &&
            v3_dot(v3_sub(strand_end(each->path).at, snout), of->up) < 0)
            seat = lesser(seat, root.along + root.radius);
    }
    return seat;
}

/* Horns and tusks may be as large as arms, but a neck lies between them and the forelimbs. */
bool reading_is_past_neck(const reading *of, uint32_t index)
{
    const figure *in = of->of;
    const branch *own = &in->branches.items[index];
    float seat = of->seats[index], shoulders = of->legs >= 4 ? of->fore : -1;
    for (uint32_t i = 0; i < in->branches.count; i++)
        if (of->roles[i] != ROLE_LEG && branch_is_long(in, &in->branches.items[i], MAJOR_LENGTH) &&
            of->seats[i] < seat - in->girth && of->seats[i] > of->hind)
            shoulders = greater(shoulders, of->seats[i]);
    if (shoulders < 0 ||
        (of->legs >= 4 && branch_is_major(in, own) && -v3_dot(v3_unit(branch_span(own)), of->up) > HANGS))
        return false;
    float chest = strand_thickest(of->outline, shoulders - in->girth, shoulders).radius;
    for (const bead *each = of->outline.items; each < LIST_END(of->outline); each++)
        if (each->along > shoulders && each->along < seat - each->radius / 2 && each->radius < NECK_WIDTH * chest)
            return true;
    return false;
}

/* In a fat body, the way from an arm runs down to the belly before it meets the axis. */
static float limb_level(const reading *of, uint32_t index)
{
    const branch *own = &of->of->branches.items[index];
    float level = strand_nearest(of->axis, strand_at(own->path, own->start + of->of->girth / 2).at, false).along;
    return own->flatness > FLAT_WING ? of->seats[index]
                                     : clamp(level, of->seats[index], of->seats[index] + of->of->girth);
}

/* A heap that narrows nowhere has its head in its upper half. */
static skull_span heap_head(strand outline)
{
    float girth = strand_thickest(outline, 0, FAR).radius, top = strand_length(outline);
    while (top > 1 && strand_at(outline, top).radius < girth / 3)
        top -= 1;
    skull_span found = skull_find(outline, top / 3, FAR);
    return found.has_neck && found.middle < top ? found : (skull_span){0.5f * top, 0.7f * top, top};
}

void reading_choose_head(reading *of)
{
    const figure *in = of->of;
    if (of->is_straightened && !of->legs) {
        of->skull = heap_head(of->outline);
        return;
    }
    float from = of->fore;
    for (uint32_t i = 0; i < in->branches.count; i++)
        if (branch_is_major(in, &in->branches.items[i]) && of->legs < 6 && !reading_is_past_neck(of, i))
            from = greater(from, limb_level(of, i));
    if (of->legs || from > of->fore)
        from += PAST_LIMBS * strand_at(of->axis, from).radius;
    from = of->swims ? GILLS * strand_length(of->axis) : from;
    of->skull = skull_find(of->outline, from, jaw_seat(of, from));
}

/* A tall head or a hat may pass for a head on a thick neck, which people do not have. */
void reading_shorten_neck(reading *of)
{
    float shoulders = of->hind, narrowest = FAR;
    for (uint32_t i = 0; i < of->of->branches.count; i++)
        if (of->seats[i] < of->skull.nape && branch_is_major(of->of, &of->of->branches.items[i]) &&
            !reading_is_past_neck(of, i))
            shoulders = greater(shoulders, of->seats[i]);
    float throat = of->skull.nape;
    for (const bead *each = of->outline.items; each < LIST_END(of->outline) && shoulders > of->hind; each++)
        if (each->along > shoulders && each->along <= of->skull.nape && each->radius < narrowest) {
            narrowest = each->radius;
            throat = each->along;
        }
    while (shoulders < throat && strand_at(of->outline, shoulders).radius > THICK_NECK * narrowest)
        shoulders += 1;
    bool is_all_head = THICK_NECK * narrowest > strand_at(of->outline, of->skull.middle).radius &&
                       of->skull.nape - shoulders > LONG_NECK * narrowest;
    throat = is_all_head ? shoulders + narrowest : throat;
    if (is_all_head || strand_thickest(of->outline, throat, of->skull.nape).radius > THICK_NECK * narrowest)
        of->skull = (skull_span){throat + narrowest / 3, (throat + of->skull.end) / 2, of->skull.end, true};
}
