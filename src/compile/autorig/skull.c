/* Finds the head at the end of a line, from how its radius rises and falls. */
#include "compile/autorig/reading.h"

/* Of a ball's radius: where the head gives way to a horn, a beak or a hat, which is no thicker than HORN anywhere. */
static const float TAPERED = 0.33f, HORN = 0.62f;
/* In its radii: how far the head and a horn go on past its middle, and how far behind it the neck is sought. */
static const float LONGEST_FACE = 3.6f, LONGEST_HORN = 6, NECK_WITHIN = 2.2f;
static const float NARROWS = 0.92f;                      /* of the head's radius, at the neck */
static const float NARROWS_MUCH = 0.78f;                 /* the same, for a head that might as well be a chest */
static const float ROUND_FACE = 1.1f, NECKLESS_FACE = 2; /* radii from the middle to the end, where nothing narrows */
/* A cone of a snout is alike all along. So thickness counts for a place up to that of a usual head, which is this share
 * of the trunk's, and beyond that against it. */
static const float USUAL_HEAD = 0.55f, BULK = 2.5f, HEFT = 1.6f;
/* From the tip, the radius levels off at the head: a radius further back it is no more than this many times as large.
 */
static const float LEVELS_OFF = 1.1f, SWELLING = 6;
static const float LEAST_HEAD = 0.42f; /* of the radius of a head behind it: a smaller bulb is a nose or a bobble */
static const float NAPE = 0.95f, NECKLESS_NAPE = 0.55f; /* radii behind the middle at most, where the skull turns */

/* Where the head that has its middle at this bead ends; or FAR if more than a horn lies beyond. */
static float face_end(strand line, uint32_t middle)
{
    bead own = line.items[middle];
    float end = FAR;
    for (uint32_t i = middle + 1; i < line.count; i++) {
        if (line.items[i].radius > (end < FAR ? HORN : 1) * own.radius + (end < FAR ? 0 : 0.01f))
            return FAR;
        if (end == FAR && line.items[i].radius < TAPERED * own.radius)
            end = line.items[i].along;
    }
    return strand_length(line) - own.along > LONGEST_HORN * own.radius ? FAR : lesser(end, strand_length(line));
}

/* The narrowest place behind a bead, short of anything thicker. */
static bead neck_behind(strand line, uint32_t middle)
{
    bead own = line.items[middle], neck = own;
    for (uint32_t i = middle; i-- && own.along - line.items[i].along < NECK_WITHIN * own.radius;) {
        if (line.items[i].radius > own.radius)
            break;
        neck = line.items[i].radius < neck.radius ? line.items[i] : neck;
    }
    return neck;
}

static bool find_bulb(strand line, float from, skull_span *found)
{
    float radius = 0;
    for (uint32_t i = line.count; i-- && line.items[i].along > from;) {
        bead own = line.items[i], neck = neck_behind(line, i);
        float end = face_end(line, i), trunk = strand_thickest(line, 0, neck.along).radius;
        if (end - own.along < LONGEST_FACE * own.radius && end - own.along > own.radius / 3 &&
            neck.radius + 0.3f < (own.radius > NARROWS * trunk ? NARROWS_MUCH : NARROWS) * own.radius &&
            LEAST_HEAD * own.radius > radius && NARROWS * trunk > neck.radius &&
            neck.along > from - 1.3f * neck.radius) {
            *found = (skull_span){greater(neck.along, own.along - NAPE * own.radius), own.along, end, true};
            radius = own.radius;
        }
    }
    /* A bulb that is small against the line just behind it is a nose. */
    return radius > LEAST_HEAD * strand_thickest(line, found->middle - 2 * NECK_WITHIN * radius, found->middle).radius;
}

skull_span skull_find(strand line, float from, float until)
{
    skull_span found = {0};
    float length = strand_length(line), least = FAR, usual = USUAL_HEAD * strand_thickest(line, 0, length).radius;
    if (find_bulb(line, from, &found) && found.middle < until + strand_at(line, found.middle).radius)
        return found;
    from = lesser(from, length - strand_at(line, from).radius);
    until = greater(until, from + 2);
    found = (skull_span){from, lesser((from + length) / 2, until), length};
    for (uint32_t i = line.count; i-- && line.items[i].along > from;) {
        bead own = line.items[i];
        float end = lesser(face_end(line, i), length), face = (end - own.along) / own.radius;
        float cost = greater(greater(face - NECKLESS_FACE, ROUND_FACE - face), 0) -
                     BULK * logarithm(lesser(own.radius, usual)) + HEFT * greater(own.radius / usual - 1, 0);
        cost += SWELLING * greater(strand_at(line, own.along - own.radius).radius / own.radius - LEVELS_OFF, 0);
        if (own.along < until && cost < least) {
            found = (skull_span){greater(from, own.along - NECKLESS_NAPE * own.radius), own.along, end};
            least = cost;
        }
    }
    return found;
}
