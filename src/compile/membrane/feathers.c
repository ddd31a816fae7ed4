/* Feathers in place of a sheet: tiers of overlapping vanes, which slide over each other as the limb folds. */
#include "compile/membrane/sheet.h"

#include <string.h>

enum { SAMPLES_A_PANEL = 4, MOST_SAMPLES = 17 * SAMPLES_A_PANEL };

/* From the flight feathers up to the smallest coverts. */
typedef struct tier {
    float length, width; /* shares of the sheet's, and of the room at its free edge */
    float lift, shift;   /* in that room: off the sheet, and along the row */
    uint32_t first_row;
} tier;
static const tier tiers[] = {{1, 1.5f, 0, 0, 0}, {0.6f, 1.45f, 0.16f, 0.5f, 1}, {0.33f, 1.35f, 0.3f, 0, 1}};

/* A vane's outline between its quill and its tip: how far along, and how wide. */
static const vec2 outline[] = {{0.28f, 0.85f}, {0.56f, 1}, {0.88f, 0.82f}};
static const float ARCH = 0.3f;  /* of the span of a fan */
static const float TILT = 0.09f; /* of its width, by which one edge lies over the next vane */

typedef struct free_edge {
    float run[MOST_SAMPLES + 1]; /* its length up to each sample */
    uint32_t samples;
} free_edge;

static uint32_t panels_of(const membrane_plan *of)
{
    return of->ribs.count - (of->arm.points.count == 0);
}

/* A level fan with no arm is a roof, high in the middle, so that it has depth from the side. */
static vec3 arch_at(const membrane_plan *of, float ribs, float along)
{
    if (of->arm.points.count)
        return v3(0, 0, 0);
    const rib *first = of->ribs.items, *last = first + of->ribs.count - 1;
    vec3 wrist = first->points.items[0], near = v3_sub(first->points.items[first->bones.count], wrist),
         far = v3_sub(last->points.items[last->bones.count], wrist), normal = v3_unit_or(v3_cross(near, far), AXIS_X);
    float middle = 1 - fabsf(2 * ribs / (float)panels_of(of) - 1);
    return v3_scale(normal, normal.y * ARCH * v3_distance(near, far) * along * (middle - 0.4f));
}

/* `ribs` is 0 at the first rib, 1 at the second and so on. */
static vec3 point_at(const membrane_plan *of, float ribs, float along, float *shares)
{
    ribs = clamp(ribs, 0, (float)panels_of(of));
    uint32_t panel = lesser_count((uint32_t)ribs, panels_of(of) - 1);
    memset(shares, 0, MOST_BONES * sizeof *shares);
    return v3_add(sheet_point(of, panel, ribs - (float)panel, along, shares), arch_at(of, ribs, along));
}

static free_edge measure_edge(const membrane_plan *of)
{
    free_edge made = {{0}, panels_of(of) * SAMPLES_A_PANEL};
    float shares[MOST_BONES];
    vec3 before = point_at(of, 0, 1, shares);
    for (uint32_t i = 1; i <= made.samples; i++) {
        vec3 next = point_at(of, (float)i / SAMPLES_A_PANEL, 1, shares);
        made.run[i] = made.run[i - 1] + greater(v3_distance(before, next), 1e-6f);
        before = next;
    }
    return made;
}

static float ribs_at(const free_edge *edge, float share)
{
    float wanted = share * edge->run[edge->samples];
    uint32_t i = 0;
    while (i + 1 < edge->samples && edge->run[i + 1] < wanted)
        i++;
    return ((float)i + (wanted - edge->run[i]) / (edge->run[i + 1] - edge->run[i])) / SAMPLES_A_PANEL;
}

/* Paint takes each vane for a panel of its own. */
static uint32_t add_point(const loom *on, vec3 point, const float *shares, vec2 in_membrane, vec2 size)
{
    uint32_t v = sheet_add_vertex(on, point, shares, false);
    on->skin->marks[v].in_membrane = in_membrane;
    on->skin->marks[v].from_wrist = (vec2){in_membrane.x * size.x, in_membrane.y * size.y};
    return v;
}

static void add_vane(const loom *on, const membrane_plan *of, const tier *in, float ribs, float room, float number)
{
    float shares[MOST_BONES];
    vec3 quill = point_at(of, ribs, 0.02f, shares), way = v3_sub(point_at(of, ribs, in->length, shares), quill);
    float span = v3_length(way), width = clamp(in->width * room, 0.2f * span, 0.7f * span);
    way = v3_unit_or(way, AXIS_Y);
    vec3 before = point_at(of, ribs - 0.1f, 0.7f, shares), after = point_at(of, ribs + 0.1f, 0.7f, shares);
    vec3 aside = v3_unit_or(v3_across(v3_sub(after, before), way), v3_perpendicular(way)), up = v3_cross(aside, way);
    bool flipped = up.y < 0;
    up = v3_scale(up, flipped ? -1.0f : 1.0f);
    point_at(of, ribs, 0.02f, shares);
    uint32_t near = add_point(on, v3_step(quill, up, in->lift * room), shares, (vec2){number + 0.5f, 0.2f},
                              (vec2){width, span}),
             far = near;
    mesh *to = &on->skin->mesh;
    /* All of it but the quill moves as one, with the sheet's middle, or it would crumple as the limb folds. */
    float unused[MOST_BONES];
    point_at(of, ribs, mix(in->length, 0.55f, 0.8f), shares);
    for (uint32_t n = in->first_row; n < COUNT_OF(outline); n++) {
        float along = n == 1 && in->first_row ? 0.4f : outline[n].x, half = 0.5f * width * outline[n].y;
        vec3 middle = v3_step(point_at(of, ribs, along * in->length, unused), up, in->lift * room);
        vec3 out = v3_step(v3_scale(aside, half), up, TILT * width);
        uint32_t next_near = add_point(on, v3_sub(middle, out), shares, (vec2){number, along}, (vec2){width, span});
        uint32_t next_far = add_point(on, v3_add(middle, out), shares, (vec2){number + 1, along}, (vec2){width, span});
        mesh_add_triangle(to, near, flipped ? next_near : next_far, flipped ? next_far : next_near);
        if (near != far)
            mesh_add_triangle(to, near, flipped ? next_far : far, flipped ? far : next_far);
        near = next_near;
        far = next_far;
    }
    vec3 end = v3_step(point_at(of, ribs, in->length, unused), up, in->lift * room);
    uint32_t tip = add_point(on, end, shares, (vec2){number + 0.5f, 1}, (vec2){width, span});
    mesh_add_triangle(to, near, flipped ? tip : far, flipped ? far : tip);
}

/* A shifted tier stands in the gaps of the first, and so has one vane fewer. */
static uint32_t vanes_in(const membrane_plan *of, const tier *in)
{
    return greater_count(of->spec->feathers, 2) - (in->shift > 0);
}

uint32_t feathers_triangles(const membrane_plan *of)
{
    uint32_t count = 0;
    for (uint32_t t = 0; t < COUNT_OF(tiers); t++)
        count += vanes_in(of, &tiers[t]) * 2 * ((uint32_t)COUNT_OF(outline) - tiers[t].first_row);
    return count;
}

void feathers_add(const loom *on, const membrane_plan *of)
{
    const free_edge edge = measure_edge(of);
    /* The last vane of a wing stops short of the flank. */
    float gaps = (float)vanes_in(of, tiers) - (of->arm.points.count ? 0.6f : 1), number = 1;
    for (uint32_t t = 0; t < COUNT_OF(tiers); t++)
        for (uint32_t i = 0; i < vanes_in(of, &tiers[t]); i++)
            add_vane(on, of, &tiers[t], ribs_at(&edge, ((float)i + tiers[t].shift) / gaps),
                     edge.run[edge.samples] / gaps, number++);
}
